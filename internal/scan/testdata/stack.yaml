# One group, in whichever shape the parameters choose.
Parameters:
  Alias: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
  Other: {Type: "AWS::SSM::Parameter::Value<String>", Default: /shop/release}
  Id: {Type: String, Default: ""}
  Binding: {Type: String, Default: alias}
  Update: {Type: String, Default: none}
  Min: {Type: Number, Default: 2}
  Max: {Type: Number, Default: 4}
  Desired: {Type: String, Default: ""}
  Boot: {Type: String, Default: "#!/bin/bash\nset -e\n"}
  Database: {Type: String, NoEcho: true, Default: unset0000, AllowedPattern: "[a-z]+[0-9]{4,}"}
  ApiToken: {Type: String, Default: ""}
Conditions:
  OnId: !Equals [!Ref Binding, id]
  OnLiteral: !Equals [!Ref Binding, literal]
  OnDynamic: !Equals [!Ref Binding, dynamic]
  Rolls: !Equals [!Ref Update, rolling]
  Replaces: !Equals [!Ref Update, replacing]
  Refreshes: !Equals [!Ref Update, refresh]
  Unsized: !Equals [!Ref Desired, ""]
Resources:
  Profile:
    Type: AWS::IAM::InstanceProfile
    Properties: {Roles: [!Sub "${AWS::StackName}-role"]}
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !If [OnId, !Ref Id, !If [OnLiteral, ami-0aaaaaaaaaaaaaaaa, !If [OnDynamic, "{{resolve:ssm:/golden/web}}", !Ref Alias]]]
        InstanceType: t3.small
        IamInstanceProfile: {Arn: !GetAtt Profile.Arn}
        UserData: {"Fn::Base64": !Ref Boot}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      AutoScalingGroupName: !If [Replaces, !Ref "AWS::NoValue", !Sub "${AWS::StackName}-group"]
      MinSize: !Ref Min
      MaxSize: !Ref Max
      DesiredCapacity: !If [Unsized, !Ref "AWS::NoValue", !Ref Desired]
      AvailabilityZones: [us-east-1a]
      LaunchTemplate: {LaunchTemplateId: !Ref Template, Version: !GetAtt Template.LatestVersionNumber}
    UpdatePolicy:
      AutoScalingRollingUpdate: !If [Rolls, {MaxBatchSize: 1}, !Ref "AWS::NoValue"]
      AutoScalingReplacingUpdate: !If [Replaces, {WillReplace: true}, !Ref "AWS::NoValue"]
      AutoScalingInstanceRefresh: !If [Refreshes, {Preferences: {MinHealthyPercentage: 100, MaxHealthyPercentage: 200}}, !Ref "AWS::NoValue"]
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Other}
