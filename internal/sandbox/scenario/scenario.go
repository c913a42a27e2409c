// Package scenario reads the description of a simulated account and of what happens to it.
package scenario

import "time"

// Scenario is an account, amiroll's policies, and a timeline. Zero values take the documented defaults.
type Scenario struct {
	Start  time.Time     `key:"start"`
	RunFor time.Duration `key:"run_for"`
	Seed   uint64        `key:"seed"`

	Images     map[string]Image  `key:"images"`
	Parameters map[string]string `key:"parameters"`
	// DataTypes marks parameters as aws:ec2:image. Those that launch templates resolve at the start are so already.
	DataTypes map[string]string `key:"data_types"`
	// Stacks, Groups and Instances exist, in service, before the start.
	Stacks    map[string]Stack    `key:"stacks"`
	Groups    map[string]Group    `key:"groups"`
	Instances map[string]Instance `key:"instances"`
	Policies  map[string]JSON     `key:"policies"`
	// PassRoles is the module's. Only doctor reads it: the sandbox lets the roller pass any role.
	PassRoles []string `key:"pass_roles"`
	// Chat is the module's chat.min_severity; empty for no chat topic.
	Chat string `key:"chat" oneof:"critical warning info"`

	Faults Faults `key:"faults"`
	// Readings chooses among the behaviours that AWS has not confirmed; the seed chooses the rest.
	Readings  map[string]bool          `key:"readings"`
	Latencies map[string]time.Duration `key:"latencies"`
	Timeline  []Step                   `key:"timeline"`
	// UsualLatencies lie under Latencies, and draw no warning if the run does not use them.
	UsualLatencies map[string]time.Duration

	// lines says where each field of a parsed scenario was written.
	lines map[string]int
}

// JSON is a part of the scenario that is handed on as JSON text: a policy, or a request.
type JSON string

// Image is an AMI, and how instances of it boot.
type Image struct {
	Boot     string        `key:"boot" oneof:"ok degraded fails hangs no-agent"`
	BootTime time.Duration `key:"boot_time"`
	// Ready is how a policy's ready_command fares, and ReadyTime how long after cloud-init it first passes.
	Ready     string        `key:"ready" oneof:"passes fails"`
	ReadyTime time.Duration `key:"ready_time"`
	// Silent keeps its instances from reporting on themselves under gate mode report.
	Silent bool `key:"silent"`
	// Joins, true by default, is whether its instances join their ECS cluster, JoinsAfter their boot.
	Joins      *bool         `key:"joins"`
	JoinsAfter time.Duration `key:"joins_after"`
	// Launches, true by default, is whether its instances survive their launch.
	Launches *bool `key:"launches"`
	// Serves, true by default, is whether they pass load balancer checks: from ServesAfter their boot, for ServesFor or for good.
	Serves      *bool         `key:"serves"`
	ServesAfter time.Duration `key:"serves_after"`
	ServesFor   time.Duration `key:"serves_for"`
	// ServesHeld, true by default, is whether they pass them before they are in service.
	ServesHeld *bool `key:"serves_held"`

	// Owner is an account's id, or amazon. The default is the sandbox's own account.
	Owner string            `key:"owner"`
	Tags  map[string]string `key:"tags"`

	Name         string    `key:"name"`
	Created      time.Time `key:"created"`
	Deprecated   time.Time `key:"deprecated"`
	State        string    `key:"state" oneof:"available pending failed disabled deregistered"`
	Architecture string    `key:"architecture" oneof:"x86_64 arm64 i386 x86_64_mac arm64_mac"`
	BootMode     string    `key:"boot_mode" oneof:"legacy-bios uefi uefi-preferred"`
	RootDevice   string    `key:"root_device"`
	RootSize     int       `key:"root_size"`
	Windows      bool      `key:"windows"`
	Disallowed   bool      `key:"disallowed"`
	// SupportedTypes and UnsupportedTypes are its instance type specification.
	SupportedTypes   []string `key:"supported_types"`
	UnsupportedTypes []string `key:"unsupported_types"`
}

// File is a template or user data. Parse reads Text from Path; a Scenario built in Go gives Text.
type File struct{ Path, Text string }

// Stack is a CloudFormation stack.
type Stack struct {
	Template   File              `key:"template"`
	Parameters map[string]string `key:"parameters"`
	Tags       map[string]string `key:"tags"`
	// Role is the ARN of its service role.
	Role string `key:"role"`
	// Nested holds nested stacks' templates, by the last part of their TemplateURL.
	Nested map[string]File `key:"nested"`
	// FailsOn lists images that boot badly here alone, as under a broken service.
	FailsOn []string `key:"fails_on"`
	// BootNeeds is what its groups' boots need. If it is nil, and not just empty, their scripts say.
	BootNeeds []string `key:"boot_needs" oneof:"stack-operation in-service no-hook alone"`
}

// Instance is what an instance is launched from. By itself, it is an instance in no group.
type Instance struct {
	// Image is an id, or resolve:ssm: and a parameter's name.
	Image        string         `key:"image"`
	InstanceType string         `key:"instance_type"`
	UserData     File           `key:"user_data"`
	Profile      string         `key:"profile"`
	Volumes      map[string]int `key:"volumes"`
	// Interface and Address are a network interface and a private address that one instance at a time can have.
	Interface string            `key:"network_interface"`
	Address   string            `key:"private_address"`
	Tags      map[string]string `key:"tags"`
}

// Group is an Auto Scaling group with no stack, on a launch template of its own.
type Group struct {
	Instance
	// Desired defaults to 1, and Max to twice Desired or 10, whichever is more.
	Desired *int `key:"desired"`
	Min     int  `key:"min"`
	Max     *int `key:"max"`
	// LaunchTemplate names a stack's launch template, by its name or as STACK/LOGICAL-ID, or another group, whose template to use in place of one of its own.
	LaunchTemplate string `key:"launch_template"`
	// Description, Snapshots (by device) and TemplateTags are its own launch template's.
	Description  string            `key:"description"`
	Snapshots    map[string]string `key:"snapshots"`
	TemplateTags map[string]string `key:"template_tags"`
	// Overrides give it a mixed-instances policy.
	Overrides   []Override `key:"overrides"`
	SpotPercent int        `key:"spot_percent"`
	// Version is the launch template's: $Latest unless given.
	Version  string    `key:"version" oneof:"$Latest $Default 1"`
	Hooks    []Hook    `key:"hooks"`
	WarmPool *WarmPool `key:"warm_pool"`
	// TargetGroups are names or ARNs, and LoadBalancers the names of classic ones.
	TargetGroups  []string      `key:"target_groups"`
	LoadBalancers []string      `key:"load_balancers"`
	HealthCheck   string        `key:"health_check" oneof:"EC2 ELB"`
	Grace         time.Duration `key:"grace"`
	Maintenance   *Maintenance  `key:"maintenance"`
	// Cluster is the ECS cluster that its instances join, where their user data names none.
	Cluster  string    `key:"cluster"`
	Provider *Provider `key:"capacity_provider"`
	// Protected and Standby count instances that start so. ProtectNew protects every launch.
	Protected  int      `key:"protected"`
	Standby    int      `key:"standby"`
	ProtectNew bool     `key:"protect_new"`
	Suspended  []string `key:"suspended"`
	Operator   string   `key:"operator"`
	FailsOn    []string `key:"fails_on"`
	BootNeeds  []string `key:"boot_needs" oneof:"stack-operation in-service no-hook alone"`
}

// Override is one entry of a mixed-instances policy.
type Override struct {
	InstanceType string `key:"instance_type" required:"yes"`
	// Image takes the place of the launch template's. TemplateImage gives the entry a launch template of its own.
	Image         string `key:"image"`
	TemplateImage string `key:"template_image"`
}

// Maintenance is a group's instance maintenance policy. MaxHealthy defaults to 100.
type Maintenance struct {
	MinHealthy int `key:"min_healthy"`
	MaxHealthy int `key:"max_healthy"`
}

// Provider is an ECS capacity provider. Its managed draining is on by default, and its managed termination protection off.
type Provider struct {
	Draining   *bool `key:"draining"`
	Protection bool  `key:"protection"`
}

// Hook is a lifecycle hook of the group's owner: amiroll-gate declared inline, or any other.
type Hook struct {
	Name          string        `key:"name"`
	Terminating   bool          `key:"terminating"`
	DefaultResult string        `key:"default_result" oneof:"ABANDON CONTINUE"`
	Timeout       time.Duration `key:"timeout"`
	// AnswerAfter is how long its owner takes to let an instance go on; never, if zero.
	AnswerAfter time.Duration `key:"answer_after"`
	// Direct sends its notifications straight to the gate's queue.
	Direct bool `key:"direct"`
}

// WarmPool is a group's pool of prepared instances.
type WarmPool struct {
	Min         int    `key:"min"`
	MaxPrepared *int   `key:"max_prepared"`
	State       string `key:"state" oneof:"Stopped Running Hibernated"`
}

// Faults are chances from 0 to 1, per event or per call.
type Faults struct {
	LoseEvents   float64 `key:"lose_events"`
	RepeatEvents float64 `key:"repeat_events"`
	LateEvents   float64 `key:"late_events"`
	Throttle     float64 `key:"throttle"`
	Crash        float64 `key:"crash"`
	LoseAnswers  float64 `key:"lose_answers"`
	Timeout      float64 `key:"timeout"`
	StaleReads   float64 `key:"stale_reads"`
	ShortPages   float64 `key:"short_pages"`
	CrashAt      *Crash  `key:"crash_at"`
	// Until switches them all off, so long after the start.
	Until time.Duration `key:"until"`
}

// Crash kills the invocation that makes the Nth call, counted from when the faults are set.
type Crash struct {
	Call        int    `key:"call"`
	Function    string `key:"function" oneof:"roller gate control"`
	AfterEffect bool   `key:"after_effect"`
}
