package scenarios

import (
	"fmt"
	"strings"
)

// plain ends with its group, so that a variant can append properties, an update policy or more resources.
const plain = `
Parameters:
  Image: {Type: "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web}
  Size: {Type: Number, Default: 3}
  Secret: {Type: String, NoEcho: true, Default: unset}
  Snapshot: {Type: String, Default: ""}
Resources:
  Template:
    Type: AWS::EC2::LaunchTemplate
    Properties:
      LaunchTemplateName: !Ref AWS::StackName
      LaunchTemplateData:
        ImageId: !Ref Image
        InstanceType: m7i.large
  Database:
    Type: AWS::RDS::DBInstance
    Properties: {MasterUserPassword: !Ref Secret, DBSnapshotIdentifier: !Ref Snapshot}
  Group:
    Type: AWS::AutoScaling::AutoScalingGroup
    Properties:
      MinSize: !Ref Size
      MaxSize: 40
      AvailabilityZones: [us-east-1a]
      LaunchTemplate:
        LaunchTemplateId: !Ref Template
        Version: !GetAtt Template.LatestVersionNumber
`

const (
	inlineHook = `      LifecycleHookSpecificationList:
        - {LifecycleHookName: amiroll-gate, LifecycleTransition: "autoscaling:EC2_INSTANCE_LAUNCHING", DefaultResult: ABANDON, HeartbeatTimeout: 900}
`
	targetGroup      = "      TargetGroupARNs: [arn:aws:elasticloadbalancing:us-east-1:123456789012:targetgroup/shop/0123456789abcdef]\n"
	declaredCapacity = "      DesiredCapacity: !Ref Size\n"
	ecsNodes         = "      Tags: [{Key: AmazonECSManaged, Value: \"\", PropagateAtLaunch: true}]\n"
	rollingUpdate    = "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 2, MaxBatchSize: 1}}\n"
	signalledUpdate  = "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 2, WaitOnResourceSignals: true, PauseTime: PT10M}}\n"
	ownersLaunchHook = "      LifecycleHookSpecificationList: [{LifecycleHookName: register, LifecycleTransition: 'autoscaling:EC2_INSTANCE_LAUNCHING'}]\n"
	replacingUpdate  = "    UpdatePolicy: {AutoScalingReplacingUpdate: {WillReplace: true}}\n"
	awaitsSignals    = "    CreationPolicy: {ResourceSignal: {Count: 3, Timeout: PT20M}}\n"
	stackRefresh     = "    UpdatePolicy: {AutoScalingInstanceRefresh: {Strategy: Rolling}}\n"
	runningPool      = "  Pool: {Type: AWS::AutoScaling::WarmPool, Properties: {AutoScalingGroupName: !Ref Group, MinSize: 2, MaxGroupPreparedCapacity: 2, PoolState: Running}}\n"
	warmPool         = `  Pool:
    Type: AWS::AutoScaling::WarmPool
    Properties: {AutoScalingGroupName: !Ref Group, MinSize: 2, MaxGroupPreparedCapacity: 2}
`
	sam = "Transform: AWS::Serverless-2016-10-31"
)

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }

func imageID(value string) string { return edited("ImageId: !Ref Image", "ImageId: "+value) }

func booting(command string) string {
	return edited("InstanceType: m7i.large", "InstanceType: m7i.large\n        UserData: !Base64 \"#!/bin/bash\\nset -e\\n"+command+"\\n\"")
}

const awaitBalancer = "aws elbv2 wait target-in-service --target-group-arn $TARGETS --targets Id=$SELF"

func extraParameter(line string) string { return edited("Parameters:\n", "Parameters:\n  "+line+"\n") }

// variants are the templates that differ from the plain one by a line or two. The rest are in testdata.
var variants = map[string]string{
	"plain":      plain,
	"inline":     plain + inlineHook,
	"keeps-half": plain + "      InstanceMaintenancePolicy: {MinHealthyPercentage: 50, MaxHealthyPercentage: 100}\n",
	"declared":   plain + declaredCapacity,
	"ecs":        plain + ecsNodes,
	"warm":       plain + warmPool,
	"profile":    edited("InstanceType: m7i.large", "InstanceType: m7i.large\n        IamInstanceProfile: {Name: web}"),
	"sized":      edited("InstanceType: m7i.large", "InstanceType: m7i.large\n        BlockDeviceMappings: [{DeviceName: /dev/xvda, Ebs: {VolumeSize: 20}}]"),

	"signals":                booting("/opt/aws/bin/cfn-signal --exit-code 0 --stack web --resource Group"),
	"awaits-balancer":        booting(awaitBalancer),
	"awaits-balancer-inline": booting(awaitBalancer) + inlineHook,
	"protects-itself":        booting("aws autoscaling set-instance-protection --instance-ids $SELF --no-protected-from-scale-in"),

	"balanced":            plain + targetGroup,
	"balanced-elb":        plain + targetGroup + "      HealthCheckType: ELB\n      HealthCheckGracePeriod: 300\n",
	"balanced-inline":     plain + targetGroup + inlineHook,
	"balanced-and-worker": plain + targetGroup + strings.Replace(plain[strings.Index(plain, "  Group:"):], "Group:", "Worker:", 1),
	"empty-and-worker":    edited("MinSize: !Ref Size", "MinSize: 0") + targetGroup + strings.Replace(plain[strings.Index(plain, "  Group:"):], "Group:", "Worker:", 1),
	"balanced-rolling":    plain + targetGroup + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 7, MaxBatchSize: 1}}\n",
	"balanced-pausing":    plain + targetGroup + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 7, PauseTime: PT1M}}\n",
	"balanced-warm":       plain + targetGroup + runningPool,
	"balanced-roll-warm":  plain + targetGroup + rollingUpdate + runningPool,
	"balanced-refresh":    plain + targetGroup + stackRefresh,

	"rolling":            plain + rollingUpdate,
	"replacing-75":       plain + "      InstanceMaintenancePolicy: {MinHealthyPercentage: 75, MaxHealthyPercentage: 100}\n" + replacingUpdate,
	"rolling-warm":       plain + rollingUpdate + warmPool,
	"rolling-declared":   plain + declaredCapacity + rollingUpdate,
	"rolling-downtime":   plain + "    UpdatePolicy: {AutoScalingRollingUpdate: {MaxBatchSize: 3}}\n",
	"signalled":          plain + signalledUpdate,
	"hanging":            plain + "    UpdatePolicy: {AutoScalingRollingUpdate: {MinInstancesInService: 2, WaitOnResourceSignals: true, PauseTime: PT1H}}\n",
	"balanced-replacing": plain + targetGroup + replacingUpdate,

	"balanced-replacing-inline": plain + targetGroup + inlineHook + replacingUpdate,
	"classic-rolling":           plain + "      LoadBalancerNames: [shop]\n" + targetGroup + signalledUpdate,
	"balanced-rolling-hooked":   plain + targetGroup + ownersLaunchHook + rollingUpdate,
	"replacing":                 plain + replacingUpdate,
	"replacing-larger":          edited("m7i.large", "m7i.xlarge") + replacingUpdate,
	"replacing-inline":          plain + inlineHook + replacingUpdate + awaitsSignals,
	"replacing-signals":         plain + replacingUpdate + awaitsSignals,
	"stack-refresh":             plain + stackRefresh,
	"stack-refresh-warm":        plain + stackRefresh + warmPool,

	"id":          edited(`"AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>", Default: /golden/web`, `"AWS::EC2::Image::Id", Default: ami-old`),
	"constrained": edited("Default: /golden/web", "Default: /golden/web, AllowedPattern: '/golden/.*'"),
	"override": strings.NewReplacer("ImageId: !Ref Image", "ImageId: !If [Overridden, !Ref Override, !Ref Image]",
		"Resources:", "Conditions:\n  Overridden: !Not [!Equals [!Ref Override, '']]\nResources:").
		Replace(extraParameter("Override: {Type: String, Default: ''}")),
	"launch-time": imageID("resolve:ssm:" + webPin),
	"dynamic":     imageID(`"{{resolve:ssm:/golden/web}}"`),
	"fixed":       imageID("ami-old"),
	"no-group":    plain[:strings.Index(plain, "  Group:")],

	"sam":                 sam + plain,
	"sam-large":           sam + plain + strings.Repeat("# This template is too long to be sent inline.\n", 1200),
	"language-extensions": "Transform: AWS::LanguageExtensions" + plain,
	"named-role":          plain + "  Role: {Type: AWS::IAM::Role, Properties: {RoleName: web}}\n",

	"secret-id":     plain + "  Key: {Type: AWS::SecretsManager::Secret}\nOutputs: {Key: {Value: !GetAtt Key.Id}}\n",
	"log-group-arn": plain + "  Logs: {Type: AWS::Logs::LogGroup}\n  Role: {Type: AWS::IAM::Role, Properties: {Policies: [!GetAtt Logs.Arn]}}\n",

	"bastion": plain + "  Bastion: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref Image}}\n",
	"setting": extraParameter(`Level: {Type: "AWS::SSM::Parameter::Value<String>", Default: /settings/level}`) +
		"  Queue: {Type: AWS::SQS::Queue, Properties: {DelaySeconds: !Ref Level}}\n",
}

// web is scenario text for the one stack.
func web(template string) string { return "stacks: {web: {template: " + template + "}}" }

// several is scenario text for plain stacks of two instances on /golden/web.
func several(names ...string) string {
	text := "stacks:\n"
	for _, name := range names {
		text += fmt.Sprintf("  %s: {template: plain, parameters: {Size: '2'}}\n", name)
	}
	return text
}

const (
	onAlias = "stacks: {web: {template: plain}}"
	onPin   = "{stacks: {web: {template: plain, parameters: {Image: " + webPin + "}}}, parameters: {" + webPin + ": ami-old}}"
	onID    = "{stacks: {web: {template: id}}, policies: {prod: {alias: /golden/web}}}"
	// loneOnPin and loneOnAlias are groups with no stack.
	loneOnPin   = "{groups: {web: {image: 'resolve:ssm:" + webPin + "', desired: 3}}, parameters: {" + webPin + ": ami-old}}"
	loneOnAlias = "groups: {web: {image: 'resolve:ssm:/golden/web', desired: 3}}"
)

// movable are the ways of holding an image that amiroll can move both ways.
var movable = map[string]string{"stack on an alias": onAlias, "stack on a pin": onPin, "stack with an id": onID, "lone group on a pin": loneOnPin}
