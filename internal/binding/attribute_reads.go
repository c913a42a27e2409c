package binding

import "strings"

var (
	describeEC2       = []string{"ec2:Describe*"}
	describeBalancers = []string{"elasticloadbalancing:Describe*"}
	describeEFS       = []string{"elasticfilesystem:Describe*"}
	describeCaches    = []string{"elasticache:DescribeCacheClusters", "elasticache:DescribeReplicationGroups", "elasticache:ListTagsForResource"}
	readFunction      = []string{
		"lambda:GetFunction", "lambda:GetFunctionCodeSigningConfig", "lambda:GetFunctionRecursionConfig", "lambda:GetFunctionScalingConfig", "lambda:GetRuntimeManagementConfig",
	}
)

// grantedReads holds the types whose attributes the module lets CloudFormation read as the roller, with the actions
// of each one's read handler. A test holds terraform/permissions_attributes.tf to it. A change needs a new Version.
var grantedReads = map[string][]string{
	groupType:                         {"autoscaling:Describe*"},
	"AWS::AutoScaling::ScalingPolicy": {"autoscaling:Describe*"},
	"AWS::CloudWatch::Alarm":          {"cloudwatch:DescribeAlarms", "cloudwatch:ListTagsForResource"},
	"AWS::DynamoDB::Table":            {"dynamodb:Describe*", "dynamodb:GetResourcePolicy", "dynamodb:ListTagsOfResource"},

	"AWS::EC2::EIP":              describeEC2,
	"AWS::EC2::Instance":         {"ec2:Describe*", "ssm:ListAssociations"},
	"AWS::EC2::InternetGateway":  describeEC2,
	"AWS::EC2::KeyPair":          describeEC2,
	templateType:                 describeEC2,
	"AWS::EC2::NatGateway":       describeEC2,
	"AWS::EC2::NetworkInterface": describeEC2,
	"AWS::EC2::PlacementGroup":   describeEC2,
	"AWS::EC2::RouteTable":       describeEC2,
	"AWS::EC2::SecurityGroup":    describeEC2,
	"AWS::EC2::Subnet":           describeEC2,
	"AWS::EC2::VPC":              describeEC2,
	"AWS::EC2::VPCEndpoint":      describeEC2,
	"AWS::EC2::Volume":           describeEC2,

	"AWS::ECS::Cluster":     {"ecs:DescribeClusters", "kms:DescribeKey"},
	"AWS::ECS::Service":     {"ecs:DescribeServices"},
	"AWS::EFS::AccessPoint": describeEFS,
	"AWS::EFS::FileSystem":  describeEFS,
	"AWS::EFS::MountTarget": describeEFS,

	"AWS::ElastiCache::CacheCluster":            describeCaches,
	"AWS::ElastiCache::ReplicationGroup":        describeCaches,
	"AWS::ElasticLoadBalancing::LoadBalancer":   describeBalancers,
	"AWS::ElasticLoadBalancingV2::Listener":     describeBalancers,
	"AWS::ElasticLoadBalancingV2::ListenerRule": describeBalancers,
	"AWS::ElasticLoadBalancingV2::LoadBalancer": describeBalancers,
	"AWS::ElasticLoadBalancingV2::TargetGroup":  describeBalancers,

	"AWS::Events::EventBus":     {"events:DescribeEventBus", "events:ListTagsForResource"},
	"AWS::Events::Rule":         {"events:DescribeRule", "events:ListTagsForResource", "events:ListTargetsByRule"},
	"AWS::IAM::InstanceProfile": {"iam:GetInstanceProfile"},
	"AWS::IAM::Role":            {"iam:GetRole", "iam:GetRolePolicy", "iam:ListAttachedRolePolicies", "iam:ListRolePolicies"},
	"AWS::KMS::Key":             {"kms:DescribeKey", "kms:GetKeyPolicy", "kms:GetKeyRotationStatus", "kms:ListResourceTags"},
	"AWS::Lambda::Function":     readFunction,
	serverlessFunction:          readFunction,
	"AWS::Logs::LogGroup": {
		"logs:DescribeIndexPolicies", "logs:DescribeLogGroups", "logs:DescribeResourcePolicies", "logs:GetDataProtectionPolicy", "logs:ListTagsForResource",
	},
	"AWS::RDS::DBCluster":  {"rds:DescribeDBClusters"},
	"AWS::RDS::DBInstance": {"ec2:Describe*", "rds:DescribeDBInstances"},
	"AWS::S3::Bucket":      {"s3:Get*Configuration", "s3:GetBucket*", "s3:ListBucket", "s3:ListTagsForResource"},
	"AWS::SNS::Topic":      {"sns:GetDataProtectionPolicy", "sns:GetTopicAttributes", "sns:ListSubscriptionsByTopic", "sns:ListTagsForResource"},
	"AWS::SQS::Queue":      {"sqs:GetQueueAttributes", "sqs:ListQueueTags"},
	"AWS::SSM::Parameter":  {"ssm:GetParameters", "ssm:ListTagsForResource"},
}

// withheldReads are common too, but return a secret. Only the owner may grant those.
var withheldReads = map[string][]string{
	"AWS::SecretsManager::Secret": {"secretsmanager:DescribeSecret", "secretsmanager:GetSecretValue"},
}

// readable also holds for nested stacks, custom resources and wait conditions, whose attributes CloudFormation keeps itself.
func readable(resourceType string) bool {
	return grantedReads[resourceType] != nil || resourceType == applicationType ||
		strings.HasPrefix(resourceType, "Custom::") || strings.HasPrefix(resourceType, "AWS::CloudFormation::")
}
