Parameters:
  ImageId: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
Resources:
  Child:
    Type: AWS::CloudFormation::Stack
    Properties:
      TemplateURL: https://example.com/configuration.yaml
      Parameters: {ImageId: !Ref ImageId}
  Logs: {Type: AWS::Logs::LogGroup}
  Rule: {Type: AWS::Events::Rule}
  Queue: {Type: AWS::SQS::Queue}
  Topic: {Type: AWS::SNS::Topic}
  Table: {Type: AWS::DynamoDB::Table}
  Key: {Type: AWS::KMS::Key}
  Role: {Type: AWS::IAM::Role}
Outputs:
  # CloudFormation reads each of these as the roller.
  Attributes: {Value: !Sub "${Logs.Arn} ${Rule.Arn} ${Queue.Arn} ${Topic.TopicName} ${Table.Arn} ${Key.Arn} ${Role.Arn}"}
