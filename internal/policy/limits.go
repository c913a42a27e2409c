package policy

import (
	"regexp"
	"time"
)

// Limits past which a policy is refused.
const (
	// MaxSize is in bytes: what an advanced-tier SSM parameter holds.
	MaxSize     = 8192
	MaxPolicies = 100
	// MaxCount bounds max_parallel and gate.max_failures.
	MaxCount = 1000
	// MaxCheckpointDelay is Auto Scaling's own limit.
	MaxCheckpointDelay = 48 * time.Hour
	// MaxMonitoringTime is CloudFormation's.
	MaxMonitoringTime = 3 * time.Hour
	// MinGateWait and MaxGateWait bound gate.timeout and gate.reach_timeout.
	MinGateWait = 30 * time.Second
	MaxGateWait = 24 * time.Hour
	// MaxHold is how long a hook can hold an instance: 100 heartbeats of 15 minutes.
	// The gate's two timeouts together must be shorter.
	MaxHold = 100 * 15 * time.Minute
)

// ssmName is a parameter's name: one word, or a path from the root.
const ssmName = `[\w.-]+|(?:/[\w.-]+)+`

var (
	// A policy's name leaves room for the install's prefix in a schedule's name, which may have 64 characters.
	policyName = form{regexp.MustCompile(`^[a-zA-Z0-9][\w-]{0,31}$`),
		"a policy name of 1 to 32 letters, digits, - and _ that starts with a letter or digit"}
	stackName = form{regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9-]{0,127}$`),
		"a stack's exact name (letters, digits and -), not a pattern or an ARN"}
	groupName = form{regexp.MustCompile(`^[^\s:](?:[^:\pC]{0,253}[^\s:])?$`),
		"an Auto Scaling group's exact name, not an ARN, with no blanks around it"}
	workloadName = form{groupName.pattern, "the exact name of a workload: its root stack, or its group if it has no stack"}
	exceptedName = form{groupName.pattern, "the exact name of a stack or group, not an ARN, with no blanks around it"}
	alarmName    = form{regexp.MustCompile(`^\S(?:\PC{0,253}\S)?$`),
		"a CloudWatch alarm's name of at most 255 characters, with no blanks around it"}
	parameterName = form{regexp.MustCompile(`^[a-zA-Z0-9]{1,255}$`),
		"the name of a template parameter (letters and digits), such as ImageId"}
	aliasName = form{regexp.MustCompile(`^(?:` + ssmName + `|arn:aws[a-z-]*:ssm:[a-z0-9-]+:\d{12}:parameter(?:/[\w.-]+)+)$`),
		"an SSM parameter's name, such as /golden/web, or the ARN of a shared one, with no version or label"}
	ownParameter = form{regexp.MustCompile(`^(?:` + ssmName + `)$`),
		"the name of an SSM parameter in this account, such as /proved/web"}
	moduleName = form{regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`),
		"a cloud-init module's name as the verdict gives it, such as package-update-upgrade-install"}
	roleID = form{regexp.MustCompile(`^AROA[A-Z0-9]+$`),
		"an IAM role's id, which starts with AROA (the Terraform module takes the role's name and writes its id)"}
)
