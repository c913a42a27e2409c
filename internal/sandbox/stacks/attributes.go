package stacks

import (
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// readActions holds the call that a type's read handler cannot do without, where its name is not SERVICE:DescribeTYPEs.
var readActions = map[string]string{
	"AWS::DynamoDB::Table":                      "dynamodb:DescribeTable",
	"AWS::EC2::EIP":                             "ec2:DescribeAddresses",
	"AWS::EFS::FileSystem":                      "elasticfilesystem:DescribeFileSystems",
	"AWS::ElasticLoadBalancingV2::LoadBalancer": "elasticloadbalancing:DescribeLoadBalancers",
	"AWS::ElasticLoadBalancingV2::TargetGroup":  "elasticloadbalancing:DescribeTargetGroups",
	"AWS::Events::Rule":                         "events:DescribeRule",
	"AWS::IAM::InstanceProfile":                 "iam:GetInstanceProfile",
	"AWS::IAM::Role":                            "iam:GetRole",
	"AWS::KMS::Key":                             "kms:DescribeKey",
	"AWS::Lambda::Function":                     "lambda:GetFunction",
	"AWS::S3::Bucket":                           "s3:ListBucket",
	"AWS::SNS::Topic":                           "sns:GetTopicAttributes",
	"AWS::SQS::Queue":                           "sqs:GetQueueAttributes",
	"AWS::SSM::Parameter":                       "ssm:GetParameters",
	"AWS::SecretsManager::Secret":               "secretsmanager:DescribeSecret",
	"AWS::Serverless::Function":                 "lambda:GetFunction",
}

// readAction is empty for a type whose attributes CloudFormation holds itself.
func readAction(kind string) string {
	parts := strings.Split(kind, "::")
	if len(parts) != 3 || parts[1] == "CloudFormation" || kind == "AWS::Serverless::Application" {
		return ""
	}
	if action, listed := readActions[kind]; listed {
		return action
	}
	return strings.ToLower(parts[1]) + ":Describe" + parts[2] + "s"
}

// readAttributes resolves every Fn::GetAtt of the template, also those of resources that do not change, and again in a rollback.
func (op *operation) readAttributes(bound *cfn.Stack) error {
	if op.seeding || op.root.Role != "" {
		return nil
	}
	var references []cfn.Reference
	for _, r := range bound.Resources {
		references = append(references, bound.ReferencesOf(r)...)
	}
	for _, output := range bound.Outputs {
		references = append(references, bound.References(output.Value)...)
	}
	for _, reference := range references {
		r, declared := bound.Resource(reference.Name)
		if action := readAction(r.Type); declared && reference.Attribute != "" && action != "" {
			if err := op.may("*", action); err != nil {
				return invalid("Unable to retrieve %s attribute for %s, with error message %s", reference.Attribute, r.Type, compute.Message(err))
			}
		}
	}
	return nil
}
