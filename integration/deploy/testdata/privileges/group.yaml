Parameters:
  ImageId: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
  Style: {Type: String, Default: plain, AllowedValues: [plain, rolling, replacing, refreshing, sized, hooked]}
Conditions:
  Rolling: !Equals [!Ref Style, rolling]
  Replacing: !Equals [!Ref Style, replacing]
  Refreshing: !Equals [!Ref Style, refreshing]
  Sized: !Equals [!Ref Style, sized]
  Hooked: !Or [!Equals [!Ref Style, hooked], !Condition Replacing]
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref ImageId
        InstanceType: m6i.large
        IamInstanceProfile: {Name: web}
        TagSpecifications: [{ResourceType: instance, Tags: [{Key: service, Value: web}]}]
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdatePolicy:
      AutoScalingRollingUpdate: !If [Rolling, {MinInstancesInService: 1, SuspendProcesses: [AZRebalance]}, !Ref "AWS::NoValue"]
      AutoScalingReplacingUpdate: !If [Replacing, {WillReplace: true}, !Ref "AWS::NoValue"]
      AutoScalingInstanceRefresh: !If [Refreshing, {Strategy: Rolling}, !Ref "AWS::NoValue"]
    Properties:
      MinSize: "2"
      MaxSize: "6"
      DesiredCapacity: !If [Sized, "2", !Ref "AWS::NoValue"]
      TargetGroupARNs: !If [Rolling, ["arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/web/0123456789abcdef"], !Ref "AWS::NoValue"]
      LoadBalancerNames: !If [Rolling, [web], !Ref "AWS::NoValue"]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
      LifecycleHookSpecificationList: !If
        - Hooked
        - [{LifecycleHookName: amiroll-gate, LifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING", DefaultResult: CONTINUE, HeartbeatTimeout: 300}]
        - !Ref AWS::NoValue
