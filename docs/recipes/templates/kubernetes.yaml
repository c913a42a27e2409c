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
        InstanceType: m7i.xlarge
        UserData:
          Fn::Base64: !Sub |
            #!/bin/bash
            set -e
            kubeadm join --config /etc/kubernetes/join.yaml
  Nodes:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: 3
      MaxSize: 20
      AvailabilityZones: !GetAZs ""
      Tags:
        - {Key: kubernetes.io/cluster/shop, Value: owned, PropagateAtLaunch: true}
        - {Key: aws-node-termination-handler/managed, Value: "", PropagateAtLaunch: true}
      LifecycleHookSpecificationList:
        - LifecycleHookName: drain
          LifecycleTransition: autoscaling:EC2_INSTANCE_TERMINATING
          HeartbeatTimeout: 300
          DefaultResult: CONTINUE
      LaunchTemplate:
        LaunchTemplateId: !Ref Template
        Version: !GetAtt Template.LatestVersionNumber
