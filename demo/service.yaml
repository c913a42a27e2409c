Description: A service on an Auto Scaling group, whose image comes from an SSM parameter.
Parameters:
  Image:
    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
    Description: The name of the parameter that holds the AMI's id.
  Instances:
    Type: Number
    MinValue: 1
  TargetGroup:
    Type: String
    Default: ""
Conditions:
  Balanced: !Not [!Equals [!Ref TargetGroup, ""]]
Resources:
  LaunchTemplate:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref Image
        InstanceType: m7i.large
        UserData:
          Fn::Base64: |
            #cloud-config
            runcmd:
              - [systemctl, enable, --now, shop.service]
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: !Ref Instances
      MaxSize: 12
      VPCZoneIdentifier: [subnet-0a1b2c3d4e5f60718]
      TargetGroupARNs: !If [Balanced, [!Ref TargetGroup], !Ref AWS::NoValue]
      LaunchTemplate:
        LaunchTemplateId: !Ref LaunchTemplate
        Version: !GetAtt LaunchTemplate.LatestVersionNumber
