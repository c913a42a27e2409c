Parameters:
  Custom: {Type: String, Default: ""}
Conditions:
  Usual: !Equals [!Ref Custom, ""]
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !If [Usual, "{{resolve:ssm:/golden/web}}", !Ref Custom]
        InstanceType: "{{resolve:ssm:/shop/type}}"
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      AutoScalingGroupName: overridable-group
      MinSize: 1
      MaxSize: 2
      AvailabilityZones: [us-east-1a]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
