package fleet

import (
	"strings"
	"time"
)

// Group is an Auto Scaling group.
type Group struct {
	Name     string
	Created  time.Time
	Tags     map[string]string
	Capacity Capacity
	// Instances includes the warm pool.
	Instances []Instance
	// Sources are what it launches from: several under a mixed-instances policy.
	Sources   []SourceRef
	Suspended []string
	// Subnet is one of those that it launches into.
	Subnet string
	// Warmup is how long a refresh waits after each batch is in service.
	Warmup       time.Duration
	HasWarmPool  bool
	LoadBalanced bool
	// Balancers are those whose health can be read. With HeedsBalancers, Auto Scaling replaces an instance
	// that they find unhealthy once it has been in service for Grace, and a refresh waits for them.
	Balancers      []Balancer
	HeedsBalancers bool
	Grace          time.Duration
	// AttributeBased groups choose instance types by requirements, which rules out skip matching.
	AttributeBased bool
	Deleting       bool
	// Operator is the service that alone may change it, if there is one.
	Operator string
	// ProtectsNew is set where each launch is protected from scale-in.
	ProtectsNew bool
	// Maintenance is its instance maintenance policy, if it has one.
	Maintenance *HealthyRange
}

// HealthyRange bounds a group while its instances are replaced, in percent of its desired capacity.
type HealthyRange struct {
	Min int `json:"min"`
	Max int `json:"max"`
}

// Short reports whether Auto Scaling has yet to launch some of the desired capacity.
func (g Group) Short() bool {
	units := 0
	for _, instance := range g.Instances {
		if instance.InService() || (instance.Starting() && !instance.Warm()) {
			units += instance.Units()
		}
	}
	return units < g.Capacity.Desired
}

// Spares keeps, of some instances, those that the group can lose and still have its desired capacity in service.
func (g Group) Spares(ids []string) []string {
	spare, serving := -g.Capacity.Desired, map[string]int{}
	for _, instance := range g.Instances {
		if instance.InService() {
			spare, serving[instance.ID] = spare+instance.Units(), instance.Units()
		}
	}
	var spared []string
	for _, id := range ids {
		if units := serving[id]; units == 0 || units <= spare {
			spared, spare = append(spared, id), spare-units
		}
	}
	return spared
}

// Capacity is a group's size.
type Capacity struct {
	Min     int `json:"min"`
	Max     int `json:"max"`
	Desired int `json:"desired"`
}

// SourceRef names a launch template version or a launch configuration, as the group does.
type SourceRef struct {
	TemplateID string
	// Version is a number, "$Latest" or "$Default".
	Version       string
	Configuration string
	// InstanceTypes and Image are a mixed-instances policy's overrides.
	InstanceTypes []string
	Image         string
}

// Instance is a member of a group or of its warm pool.
type Instance struct {
	ID string
	// Image is what EC2 reports; empty until EC2 lists the instance.
	Image string
	// Launched is EC2's launch time; zero until EC2 lists the instance.
	Launched time.Time
	// State is the lifecycle state, such as "InService" or "Warmed:Pending:Wait".
	State     string
	Protected bool
	// Unhealthy is Auto Scaling's word, by whichever health checks the group has.
	Unhealthy bool
	// Weight is its share of a capacity that is counted in units; zero where instances are counted.
	Weight int
}

// InService reports whether the instance serves.
func (i Instance) InService() bool { return i.State == "InService" }

// Units is what the instance counts for in its group's capacity.
func (i Instance) Units() int { return max(i.Weight, 1) }

// Warm reports whether the instance is in the warm pool, or on its way there.
func (i Instance) Warm() bool { return strings.HasPrefix(i.State, "Warmed:") }

// Standby reports whether a person has set the instance aside.
func (i Instance) Standby() bool { return strings.HasSuffix(i.State, "Standby") }

// Starting reports whether the instance has yet to enter service or settle in the warm pool.
func (i Instance) Starting() bool {
	return (strings.Contains(i.State, "Pending") || strings.HasPrefix(i.State, "ReplacingRootVolume")) && !i.Leaving()
}

// Held reports whether some launch hook holds the instance.
func (i Instance) Held() bool { return i.Starting() && strings.HasSuffix(i.State, ":Wait") }

// Leaving reports whether the instance is on its way out of the group, or only retained for a person to look at.
func (i Instance) Leaving() bool {
	return strings.Contains(i.State, "Terminat") || strings.HasPrefix(i.State, "Detach") || strings.HasSuffix(i.State, ":Retained")
}

// Hook is a lifecycle hook.
type Hook struct {
	Name      string
	Launching bool
	// DefaultResult is Continue or Abandon.
	DefaultResult string
	Timeout       time.Duration
	Metadata      string
}

// The results of a lifecycle action.
const (
	Continue = "CONTINUE"
	Abandon  = "ABANDON"
)

// HookTimeout is how long an attached hook waits without a heartbeat.
const HookTimeout = 15 * time.Minute

// IsGate reports whether the gate answers this hook.
func (h Hook) IsGate() bool { return h.Name == HookName && h.Launching }

// Attached reports whether amiroll put this hook on the group.
func (h Hook) Attached() bool { return h.IsGate() && h.Metadata == AttachedMark }

// Inline reports whether the gate answers this hook, and the group's owner put it there.
func (h Hook) Inline() bool { return h.IsGate() && !h.Attached() }

// Refresh is an instance refresh.
type Refresh struct {
	ID     string
	Status string
	Reason string
	// Started may be zero while the refresh is pending.
	Started     time.Time
	Ended       time.Time
	Preferences RefreshPreferences
	// Reconfigures is set when the refresh has a desired configuration, which amiroll's never do.
	Reconfigures bool
}

// Active reports whether the refresh can still replace instances or keep another from starting.
func (r Refresh) Active() bool {
	switch r.Status {
	case "Successful", "Failed", "Cancelled", "RollbackSuccessful", "RollbackFailed":
		return false
	}
	return true
}

// RefreshPreferences are the preferences that amiroll sends.
type RefreshPreferences struct {
	MinHealthy   int   `json:"min_healthy"`
	MaxHealthy   int   `json:"max_healthy"`
	SkipMatching bool  `json:"skip_matching"`
	Checkpoints  []int `json:"checkpoints,omitempty"`
	// CheckpointDelay is in seconds, and is sent only with checkpoints.
	CheckpointDelay int `json:"checkpoint_delay,omitempty"`
	// Warmup is in seconds. Zero leaves it to the group.
	Warmup int `json:"warmup,omitempty"`
	// Protected is "Refresh", "Ignore" or "Wait"; Standby is "Terminate", "Ignore" or "Wait".
	Protected string `json:"protected"`
	Standby   string `json:"standby"`
}
