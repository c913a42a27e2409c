package scenario

import (
	"reflect"
	"time"
)

// Step is one thing that happens. It has After, and exactly one of the other fields.
type Step struct {
	// After is counted from the start.
	After time.Duration `key:"after"`

	SetParameter    *Parameter  `key:"set_parameter"`
	DeleteParameter *Named      `key:"delete_parameter"`
	SetImage        *ImageState `key:"set_image"`
	SetAlarm        *Alarm      `key:"set_alarm"`

	// Invoke is a request to the control function.
	Invoke       JSON    `key:"invoke"`
	SetPolicy    *Policy `key:"set_policy"`
	RemovePolicy *Named  `key:"remove_policy"`

	CreateStack     *NewStack    `key:"create_stack"`
	UpdateStack     *StackUpdate `key:"update_stack"`
	DeleteStack     *Named       `key:"delete_stack"`
	CreateChangeSet *ChangeSet   `key:"create_change_set"`
	// SetNestedTemplate overwrites the file at a nested stack's URL.
	SetNestedTemplate *NestedTemplate `key:"set_nested_template"`
	// FailRollback makes a stack's next rollback end in UPDATE_ROLLBACK_FAILED.
	FailRollback *Named `key:"fail_rollback"`

	UpdateGroup   *GroupUpdate `key:"update_group"`
	SetCapacity   *Capacity    `key:"set_capacity"`
	StartRefresh  *Target      `key:"start_refresh"`
	CancelRefresh *Target      `key:"cancel_refresh"`
	PutHook       *GroupHook   `key:"put_hook"`
	Suspend       *Processes   `key:"suspend"`
	Resume        *Processes   `key:"resume"`
	// SetProtected and SetStandby leave that many of a group's instances so, and no others.
	SetProtected *Some `key:"set_protected"`
	SetStandby   *Some `key:"set_standby"`
	// Terminate and Reboot take a group's oldest instances.
	Terminate      *Some        `key:"terminate"`
	Reboot         *Some        `key:"reboot"`
	LaunchInstance *NewInstance `key:"launch_instance"`

	Outage           *Outage    `key:"outage"`
	CapacityShortage *Shortage  `key:"capacity_shortage"`
	FailLaunches     *Hindrance `key:"fail_launches"`
	// FailBoots, FailJoins and FailTargets strike every image alike.
	FailJoins   *Spell  `key:"fail_joins"`
	FailBoots   *Spell  `key:"fail_boots"`
	FailTargets *Spell  `key:"fail_targets"`
	Deny        *Denial `key:"deny"`
	SetFaults   *Faults `key:"set_faults"`
}

// Actions returns the keys of the actions that the step has.
func (s Step) Actions() []string {
	var keys []string
	for field, value := range reflect.ValueOf(s).Fields() {
		if field.Name != "After" && !value.IsZero() {
			keys = append(keys, field.Tag.Get("key"))
		}
	}
	return keys
}

// Target returns the group that the step acts on, if it acts on one.
func (s Step) Target() (Target, bool) {
	for _, value := range reflect.ValueOf(s).Fields() {
		if action, ok := value.Interface().(interface{ target() Target }); ok && !value.IsNil() {
			return action.target(), true
		}
	}
	return Target{}, false
}

// Named is a parameter, policy or stack.
type Named struct {
	Name string `key:"name" required:"yes"`
}

// Parameter is an SSM parameter's new value.
type Parameter struct {
	Name  string `key:"name" required:"yes"`
	Value string `key:"value" required:"yes"`
}

// ImageState deregisters, disables or restores an image.
type ImageState struct {
	ID    string `key:"id" required:"yes"`
	State string `key:"state" required:"yes" oneof:"available disabled deregistered"`
}

// Alarm is an alarm's new state. Composite counts only if the alarm does not exist yet.
type Alarm struct {
	Name      string `key:"name" required:"yes"`
	State     string `key:"state" required:"yes" oneof:"OK ALARM INSUFFICIENT_DATA deleted"`
	Composite bool   `key:"composite"`
}

// Policy adds or replaces a policy.
type Policy struct {
	Name   string `key:"name" required:"yes"`
	Policy JSON   `key:"policy" required:"yes"`
}

// NewStack is a stack that is created during the run.
type NewStack struct {
	Name string `key:"name" required:"yes"`
	Stack
}

// NewInstance is an instance in no group that is launched during the run.
type NewInstance struct {
	Name string `key:"name" required:"yes"`
	Instance
}

// StackUpdate is an update as terraform apply would make it: what it does not give stays as configured.
type StackUpdate struct {
	Name       string            `key:"name" required:"yes"`
	Parameters map[string]string `key:"parameters"`
	Template   File              `key:"template"`
	Tags       map[string]string `key:"tags"`
	BootNeeds  []string          `key:"boot_needs" oneof:"stack-operation in-service no-hook alone"`
}

// NestedTemplate is new text for one of a root stack's Nested.
type NestedTemplate struct {
	Stack    string `key:"stack" required:"yes"`
	Name     string `key:"name" required:"yes"`
	Template File   `key:"template" required:"yes"`
}

// ChangeSet is somebody's change set, left pending.
type ChangeSet struct {
	Stack      string            `key:"stack" required:"yes"`
	Name       string            `key:"name" required:"yes"`
	Parameters map[string]string `key:"parameters"`
}

// Target is a group: by its name, or by its stack and, if that has several, its logical id.
type Target struct {
	Group     string `key:"group"`
	Stack     string `key:"stack"`
	LogicalID string `key:"logical_id"`
}

func (t Target) target() Target { return t }

// GroupUpdate is a new version of a group's launch template, as terraform apply would make it. What it does not give stays as it is.
type GroupUpdate struct {
	Target
	Image        string `key:"image"`
	InstanceType string `key:"instance_type"`
	UserData     File   `key:"user_data"`
}

// Capacity is a group's new desired capacity.
type Capacity struct {
	Target
	Desired int `key:"desired" required:"yes"`
}

// GroupHook is a hook that a group's owner adds.
type GroupHook struct {
	Target
	Hook
}

// Processes are a group's scaling processes, such as Launch.
type Processes struct {
	Target
	Processes []string `key:"processes" required:"yes"`
}

// Some is a number of a group's instances.
type Some struct {
	Target
	Count int `key:"count" required:"yes"`
}

// Outage takes down a service, one of amiroll's functions, or all three.
type Outage struct {
	Service string        `key:"service" required:"yes" oneof:"amiroll roller gate control autoscaling cloudformation cloudwatch dynamodb ec2 ecs elasticloadbalancing events lambda sns sqs ssm"`
	For     time.Duration `key:"for" required:"yes"`
}

// Shortage is a time in which EC2 has no capacity.
type Shortage struct {
	For time.Duration `key:"for" required:"yes"`
}

// Spell is a time for which something lasts.
type Spell struct {
	For time.Duration `key:"for" required:"yes"`
}

// Hindrance is a time in which no launch works.
type Hindrance struct {
	Because string        `key:"because" required:"yes" oneof:"no-capacity vcpu-quota instance-quota full-subnet denied volume-quota disabled-key"`
	For     time.Duration `key:"for" required:"yes"`
}

// Denial takes IAM actions from amiroll: from one function or all, for a time or for good.
type Denial struct {
	Actions  []string      `key:"actions" required:"yes"`
	Function string        `key:"function" oneof:"roller gate control"`
	For      time.Duration `key:"for"`
}
