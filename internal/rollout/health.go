package rollout

import (
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
)

// TargetWatch is what a rollout remembers of its load balancers between two looks.
type TargetWatch struct {
	// Unready says, by instance, since when one that was launched in the rollout has been registered and not healthy.
	Unready map[string]time.Time `json:"unready,omitempty"`
	// Served is set once an instance of the target has been healthy.
	Served bool `json:"served,omitempty"`
	// Ailed is the longest that one was seen unhealthy after its boot, until then. ControlAiled is the same of a control.
	Ailed        time.Duration `json:"ailed,omitempty"`
	ControlAiled time.Duration `json:"control_ailed,omitempty"`
	// Sick are the old instances that were not healthy at the first look, which was at Looked. Fell is another that has failed since.
	Looked time.Time `json:"looked,omitzero"`
	Sick   []string  `json:"sick,omitempty"`
	Fell   string    `json:"fell,omitempty"`
	// Ignored are the balancers that had no healthy target when a person's request went ahead all the same.
	Ignored []string `json:"ignored,omitempty"`
	// Unread is since when their health could not be read.
	Unread time.Time `json:"unread,omitzero"`
}

// Registering is how the gate's last try to register an instance with its load balancers went. It is stored.
type Registering struct {
	Tried time.Time `json:"tried,omitzero"`
	// Refusal is empty where it succeeded.
	Refusal string `json:"refusal,omitempty"`
}

// Balancers are those of the group's whose word on its instances counts.
func (d *Draft) Balancers(member fleet.Member) []fleet.Balancer {
	if !d.Policy.TargetHealth || slices.Contains(member.Suspended, "AddToLoadBalancer") {
		return nil
	}
	ro := d.Record.Rollout
	return slices.DeleteFunc(slices.Clone(member.Balancers), func(b fleet.Balancer) bool { return ro != nil && slices.Contains(ro.Targets.Ignored, b.ID) })
}

// MonitoringTime is the policy's, for a stack that replaces a group which has instances to keep; otherwise zero.
func (d *Draft) MonitoringTime() time.Duration {
	if slices.ContainsFunc(d.Workload.Members, func(m fleet.Member) bool { return m.RolledBy == fleet.ByReplacingUpdate && m.Capacity.Desired > 0 }) {
		return d.Policy.Refresh.MonitoringTime
	}
	return 0
}

// Target is the worst that the group's balancers make of an instance in service. One that a balancer does not list has yet to be
// registered, and so it seems of all while their health cannot be read.
func (d *Draft) Target(member fleet.Member, instance string) (fleet.TargetHealth, fleet.Balancer) {
	worstLast := []fleet.TargetState{fleet.TargetUnchecked, fleet.TargetDraining, fleet.TargetHealthy, fleet.TargetInitial, fleet.TargetUnhealthy}
	worst, by := fleet.TargetHealth{State: fleet.TargetUnchecked}, fleet.Balancer{}
	for _, balancer := range d.Balancers(member) {
		health, listed := d.Health[balancer][instance]
		if targets, read := d.Health[balancer]; read && targets == nil {
			// The balancer has gone.
			continue
		} else if !listed {
			health = fleet.TargetHealth{State: fleet.TargetInitial, Reason: "it is not registered"}
		}
		if slices.Index(worstLast, health.State) > slices.Index(worstLast, worst.State) {
			worst, by = health, balancer
		}
	}
	return worst, by
}

// Registered reports whether the instance is the load balancers' to judge: it is in service, or the gate holds it and has registered it.
func (d *Draft) Registered(member fleet.Member, instance fleet.Instance) bool {
	registers := len(d.Record.Groups[member.Name].RegisterWith) > 0
	return instance.InService() || registers && instance.Held() && !instance.Warm() && slices.ContainsFunc(d.Balancers(member), func(b fleet.Balancer) bool {
		health, listed := d.Health[b][instance.ID]
		return listed && health.State != fleet.TargetDraining
	})
}

// Unready reports whether a balancer has yet to call the instance healthy, or no longer does.
func (d *Draft) Unready(member fleet.Member, instance string) bool {
	health, _ := d.Target(member, instance)
	return health.State == fleet.TargetInitial || health.State == fleet.TargetUnhealthy
}

// Down reports whether the balancer calls some of these instances unhealthy, and none healthy.
func (d *Draft) Down(balancer fleet.Balancer, instances []fleet.Instance) bool {
	some := func(state fleet.TargetState) bool {
		return slices.ContainsFunc(instances, func(i fleet.Instance) bool { return i.InService() && d.Health[balancer][i.ID].State == state })
	}
	return some(fleet.TargetUnhealthy) && !some(fleet.TargetHealthy)
}

// ActivitiesKept is how far back a group's history is read. What goes on failing shows again within it.
const ActivitiesKept = time.Hour

// Launches lists the group's launches that have ended since a time, newest first.
func (d *Draft) Launches(group string, since time.Time) []fleet.Activity {
	return slices.DeleteFunc(slices.Clone(d.Detail.Activities[group]), func(a fleet.Activity) bool {
		return !a.Launch || a.Ended.IsZero() || a.Started.Before(since.Truncate(time.Second))
	})
}

// LaunchedSince reports whether the group's history has a launch of the instance since a time.
func (d *Draft) LaunchedSince(group, instance string, since time.Time) bool {
	return slices.ContainsFunc(d.Launches(group, since), func(launch fleet.Activity) bool { return launch.Instance == instance })
}

// Entered is when the group launched the instance, or took it out of its warm pool.
func (d *Draft) Entered(group string, instance fleet.Instance) time.Time {
	for _, activity := range d.Detail.Activities[group] {
		if activity.Launch && activity.Instance == instance.ID && !instance.Warm() {
			return fleet.Later(instance.Launched, activity.Started)
		}
	}
	return instance.Launched
}

// hindrances are what keeps every image from launching, with the cure.
var hindrances = map[fleet.ActivityFault]struct{ what, remedy string }{
	fleet.LaunchNoCapacity:      {"EC2 has no capacity for it", "Wait, or let the group use more instance types or zones."},
	fleet.LaunchOverQuota:       {"the account has reached a quota", "Raise the quota in Service Quotas, or free some of it."},
	fleet.LaunchSubnetFull:      {"its subnet is full", "Free some of the subnet's addresses, or give the group another subnet."},
	fleet.LaunchDenied:          {"the launch is denied", "Grant what the message names to the group's service-linked role."},
	fleet.LaunchFailedOtherwise: {"EC2 refuses", "See the group's activity history."},
}

// Hindrance words why the group's latest launch failed, where that is nothing to do with its image.
func (d *Draft) Hindrance(group string, since time.Time) (_ fleet.Problem, found bool) {
	launches := d.Launches(group, since)
	if len(launches) == 0 {
		return fleet.Problem{}, false
	}
	hindrance, found := hindrances[launches[0].Fault]
	if !found {
		return fleet.Problem{}, false
	}
	return Problemf("cannot-launch", hindrance.remedy, "%s cannot launch, as %s: %s", group, hindrance.what, launches[0].Message), true
}

// Deaths are the group's latest launches in a row that failed in a way that an image can cause.
func (d *Draft) Deaths(group string, since time.Time) []fleet.Activity {
	var deaths []fleet.Activity
	for _, launch := range d.Launches(group, since) {
		switch launch.Fault {
		case "":
			return deaths
		case fleet.LaunchDied, fleet.LaunchImageUnfit:
			deaths = append(deaths, launch)
		}
	}
	return deaths
}

// Gone reports whether EC2 can no longer launch an image that was asked about.
func (d *Draft) Gone(image string) bool {
	state := d.Images[image].State
	return image != "" && state != "available" && state != "pending"
}

// NoteSlowTargets gives the group's instances longer to turn healthy from now on.
func (d *Draft) NoteSlowTargets(group string) {
	if gate, known := d.Record.Groups[group]; known {
		gate.SlowTargets = true
		d.Record.Groups[group] = gate
	}
}

// Doubtful reports whether the last look saw something that will soon be a failure, unless it passes.
func (r *Rollout) Doubtful(now time.Time) bool {
	for _, since := range r.Targets.Unready {
		// One that is let be for longer is a large group's odd sick instance.
		if now.Sub(since) < ActivitiesKept {
			return true
		}
	}
	return !r.GoneSince.IsZero()
}

// Explained adds, to why instances were not replaced, what keeps a group from launching any.
func (d *Draft) Explained(why fleet.Problem) fleet.Problem {
	for _, member := range d.Workload.Members {
		if hindered, found := d.Hindrance(member.Name, d.Record.Rollout.Started); found {
			return Problemf(why.Code, hindered.Remedy, "%s; %s", why.Reason, hindered.Reason)
		}
	}
	return why
}
