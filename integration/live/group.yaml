AWSTemplateFormatVersion: "2010-09-09"
# The run reads this line back, to see what becomes of a character outside ASCII: [é]
Description: One instance for amiroll's conformance run. Its user data fails on the minimal edition of Amazon Linux.

Parameters:
  ImageId:
    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
  Subnets:
    Type: List<AWS::EC2::Subnet::Id>
  GateHook:
    Type: String
    Default: ""
  Size:
    Type: Number
    Default: 1
  WarmPool:
    Type: String
    Default: "no"

Conditions:
  Gated: !Not [!Equals [!Ref GateHook, ""]]
  Pooled: !Equals [!Ref WarmPool, "yes"]

Resources:
  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 1

  # The stack has no service role, so an update may read the log group's ARN with its caller's permissions.
  Role:
    Type: AWS::IAM::Role
    Properties:
      RoleName: !Ref AWS::StackName
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal:
              Service: ec2.amazonaws.com
      ManagedPolicyArns:
        - !Sub arn:${AWS::Partition}:iam::aws:policy/AmazonSSMManagedInstanceCore
      Policies:
        - PolicyName: logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt Logs.Arn

  Profile:
    Type: AWS::IAM::InstanceProfile
    Properties:
      Roles: [!Ref Role]

  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateData:
        ImageId: !Ref ImageId
        InstanceType: t4g.micro
        IamInstanceProfile:
          Name: !Ref Profile
        MetadataOptions:
          HttpTokens: required
        UserData:
          Fn::Base64: !Sub |
            #!/bin/bash
            set -euo pipefail
            dnf install -y amazon-ssm-agent aws-cfn-bootstrap
            systemctl enable --now amazon-ssm-agent
            outcome=0
            if grep -q minimal /etc/image-id; then outcome=1; fi
            /opt/aws/bin/cfn-signal --exit-code "$outcome" --stack ${AWS::StackName} --resource Group --region ${AWS::Region}

  # It has no creation policy, so that a wrong assumption about signals fails one step and not the deployment.
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    UpdatePolicy:
      AutoScalingRollingUpdate:
        MinInstancesInService: 1
        WaitOnResourceSignals: true
        PauseTime: PT10M
    Properties:
      MinSize: "0"
      MaxSize: "3"
      DesiredCapacity: !Ref Size
      VPCZoneIdentifier: !Ref Subnets
      LaunchTemplate:
        LaunchTemplateId: !Ref Template
        Version: !GetAtt Template.LatestVersionNumber
      LifecycleHookSpecificationList: !If
        - Gated
        - - LifecycleHookName: !Ref GateHook
            LifecycleTransition: autoscaling:EC2_INSTANCE_LAUNCHING
            DefaultResult: ABANDON
            HeartbeatTimeout: 900
        - !Ref AWS::NoValue

  Pool:
    Type: AWS::AutoScaling::WarmPool
    Condition: Pooled
    Properties:
      AutoScalingGroupName: !Ref Group
      MaxGroupPreparedCapacity: 2

Outputs:
  Group:
    Value: !Ref Group
