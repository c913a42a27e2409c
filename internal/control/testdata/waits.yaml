# Its boot waits to be in service, so cannot finish under a launch hook.
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref Image
        InstanceType: t3.small
        UserData: !Base64 |
          #!/bin/bash -e
          aws elbv2 wait target-in-service --target-group-arn "$TARGET_GROUP"
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: "2"
      MaxSize: "10"
      VPCZoneIdentifier: [subnet-0123456789abcdef0]
      LaunchTemplate:
        LaunchTemplateId: !Ref Template
        Version: !GetAtt Template.LatestVersionNumber
