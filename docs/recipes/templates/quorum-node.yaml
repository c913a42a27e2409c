Parameters:
  ImageId:
    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
    Default: /golden/node
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref ImageId
        InstanceType: m7i.large
        UserData:
          Fn::Base64: !Sub |
            #!/bin/bash
            set -e
            SELF=$(cloud-init query instance_id)
            aws ec2 wait volume-available --volume-ids ${Data}
            aws ec2 attach-volume --volume-id ${Data} --instance-id "$SELF" --device /dev/sdf
  Node:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: 1
      MaxSize: 1
      AvailabilityZones: [!Select [0, !GetAZs ""]]
      LaunchTemplate:
        LaunchTemplateId: !Ref Template
        Version: !GetAtt Template.LatestVersionNumber
  Data:
    Type: AWS::EC2::Volume
    DeletionPolicy: Snapshot
    Properties:
      AvailabilityZone: !Select [0, !GetAZs ""]
      Size: 100
