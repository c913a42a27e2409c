package compute

import (
	"cmp"
	"slices"
	"time"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// GroupSpec is a group's settings. Its maps and slices are replaced, never changed in place.
type GroupSpec struct {
	Name string
	// Stack is the root stack's name, and Path the logical id from there down, such as "Cluster/Group".
	// With no stack, Path is the group's name.
	Stack, Path string
	Capacity    fleet.Capacity
	Tags        map[string]string
	// Unpropagated are the keys of the tags that instances do not get.
	Unpropagated []string
	Launch       Launch
	// Subnets are only shown.
	Subnets  []string
	Hooks    []Hook
	WarmPool *WarmPool
	// Grace is the health check grace period, and Warmup the default instance warmup.
	Grace  time.Duration
	Warmup *time.Duration
	// Maintenance is the instance maintenance policy.
	Maintenance *Healthy
	// Provider is its ECS capacity provider. Cluster is the one that its hosts join where their user data names none.
	Provider                    *CapacityProvider
	Cluster                     string
	ProtectNew                  bool
	Suspended                   []string
	TargetGroups, LoadBalancers []string
	TrafficSources              []Balancer
	// HeedsBalancers is HealthCheckType ELB.
	HeedsBalancers bool
	// Operator is the service principal that alone may change it.
	Operator string
}

// Healthy bounds a group's size during replacements, in percent of its desired capacity.
type Healthy struct{ Min, Max int }

// WarmPool is a warm pool's settings.
type WarmPool struct {
	Min         int
	MaxPrepared *int
	// State is "Stopped" (the default), "Running" or "Hibernated".
	State string
}

// Group is an Auto Scaling group.
type Group struct {
	serial
	GroupSpec
	ARN     string
	Created time.Time
	// Instances includes the warm pool and those that are leaving, oldest first.
	Instances         []*Instance
	Deleting, Deleted bool
	// Refreshes is its history, oldest first.
	Refreshes []*Refresh

	cloud    *Cloud
	tally    *tally
	past     reads.Past[GroupSpec]
	steering *Steering
	// activities are its history of launches and terminations, oldest first.
	activities []*activity
	awake      bool
	// seeding is set while the instances that were there before the start are made.
	seeding bool
	// wakeups holds the instants at which a timer will already wake it.
	wakeups map[int64]bool
	// images are the launch images last journalled.
	images []string
	floats bool
	// turn spreads launches over a mixed-instances policy's overrides.
	turn int
	// failures counts launches that have failed in a row, which holds the next back until retryAt.
	failures              int
	failingSince, retryAt time.Time
}

// Steering lets a stack update drive a group.
type Steering struct {
	Cause Cause
	// Step runs whenever something in the group has changed.
	Step func()
	// Surge is the capacity that a rolling update has added for the time being.
	Surge int
}

// Groups returns the groups that exist, oldest first.
func (c *Cloud) Groups() []*Group { return c.groups.all }

// Group returns a group by name, or nil.
func (c *Cloud) Group(name string) *Group { return c.groups.byName[name] }

// GroupAt returns the newest group with this place in a root stack, or nil. The logical id may leave out
// the nested stacks above it. With no stack, it is the group's name.
func (c *Cloud) GroupAt(stack, logicalID string) *Group {
	if stack == "" {
		return c.Group(logicalID)
	}
	for _, g := range slices.Backward(c.groups.all) {
		if g.Stack == stack && !g.Deleting && (g.Path == logicalID || lastSegment(g.Path) == logicalID) {
			return g
		}
	}
	return nil
}

// CreateGroup makes a group, which then launches its instances.
func (c *Cloud) CreateGroup(spec GroupSpec) (*Group, error) {
	return c.CreateGroupAs(sim.Outsider, spec)
}

// CreateGroupAs is CreateGroup by a principal.
func (c *Cloud) CreateGroupAs(principal string, spec GroupSpec) (*Group, error) {
	g, err := c.newGroup(spec)
	if err != nil {
		return nil, err
	}
	c.world.Note(GroupCreated{g.Where(), principal, g.Capacity, g.images, g.Hooks})
	g.wake()
	return g, nil
}

func (c *Cloud) newGroup(spec GroupSpec) (*Group, error) {
	if c.Group(spec.Name) != nil {
		return nil, sim.Refuse("AlreadyExists", "AutoScalingGroup by this name already exists - %s", spec.Name)
	}
	spec.Path = cmp.Or(spec.Path, spec.Name)
	if err := c.checkSpec(&spec); err != nil {
		return nil, err
	}
	g := &Group{serial: c.next(), GroupSpec: spec, Created: c.world.Now(), cloud: c, wakeups: map[int64]bool{}}
	g.ARN = sim.ARN("autoscaling", "autoScalingGroup:"+c.world.UUID()+":autoScalingGroupName/"+spec.Name)
	g.images, g.floats = c.launchImages(spec.Launch)
	g.tally = c.tallyFor(g)
	c.noteBalancers(g)
	c.groups.add(g.Name, g)
	return g, nil
}

// checkSpec also fills in the hooks' defaults.
func (c *Cloud) checkSpec(spec *GroupSpec) error {
	switch size := spec.Capacity; {
	case size.Min < 0 || size.Min > size.Max:
		return invalid("Max bound, %d, must be greater than or equal to min bound, %d", size.Max, size.Min)
	case size.Desired < size.Min || size.Desired > size.Max:
		return invalid("Desired capacity:%d must be between the specified min size:%d and max size:%d", size.Desired, size.Min, size.Max)
	case size.Desired > maxDesired:
		return sim.Refuse("LimitExceeded", "The sandbox's groups hold at most %d instances.", maxDesired)
	}
	spec.Hooks = slices.Clone(spec.Hooks)
	for i := range spec.Hooks {
		if err := spec.Hooks[i].complete(); err != nil {
			return err
		}
	}
	_, err := c.sources(spec.Launch)
	return err
}

// maxDesired keeps a mistyped size from running the sandbox out of memory.
const maxDesired = 20_000

// Update changes the group's settings, and journals how its size, launch image and hooks changed.
func (g *Group) Update(cause Cause, change func(*GroupSpec)) error {
	before, after := g.GroupSpec, g.GroupSpec
	change(&after)
	if refresh := g.ActiveRefresh(); refresh != nil && refresh.target != nil && !after.Launch.Equal(before.Launch) {
		return invalid("An active instance refresh with a desired configuration exists. All configuration options derived from the desired configuration are not available for update while the instance refresh is active.")
	}
	if err := g.cloud.checkSpec(&after); err != nil {
		return err
	}
	world := g.cloud.world
	g.past.Keep(world, before)
	g.GroupSpec = after
	if before.Capacity != after.Capacity {
		world.Note(CapacityChanged{g.Where(), cause, before.Capacity, after.Capacity})
	}
	g.noteLaunchImages(cause.By)
	g.noteHooks(cause, before.Hooks)
	g.followBalancers(before)
	g.wake()
	return nil
}

// Delete terminates the group's instances, and removes it once they are gone.
func (g *Group) Delete(cause Cause) {
	if g.Deleting {
		return
	}
	g.Deleting, cause.Why = true, GroupDeletion
	if refresh := g.ActiveRefresh(); refresh != nil {
		refresh.end("Cancelled", "The Auto Scaling group is being deleted.")
	}
	g.cloud.world.Note(GroupDeleted{g.Where(), cause})
	for _, i := range g.Instances {
		g.Terminate(i, cause)
	}
	g.wake()
}

// Steer hands the group to a stack update; nil takes it back.
func (g *Group) Steer(steering *Steering) {
	g.steering = steering
	g.wake()
}

// Where names the group in facts.
func (g *Group) Where() Where { return Where{g.Name, g.Stack, g.Path} }

// Count returns how many of its instances pass the test.
func (g *Group) Count(test func(*Instance) bool) int {
	count := 0
	for _, i := range g.Instances {
		if test(i) {
			count++
		}
	}
	return count
}

// InService returns how many instances serve.
func (g *Group) InService() int {
	return g.Count(func(i *Instance) bool { return i.Lifecycle == InService })
}

// launch is what new instances come from: a refresh's desired configuration, else the group's own.
func (g *Group) launch() Launch {
	if refresh := g.ActiveRefresh(); refresh != nil && refresh.target != nil {
		return *refresh.target
	}
	return g.Launch
}

// Outdated returns a test for instances whose template version or type the group no longer launches.
func (g *Group) Outdated() func(*Instance) bool {
	sources, _ := g.cloud.sources(g.launch())
	return func(i *Instance) bool {
		return !slices.ContainsFunc(sources, func(s source) bool { return s.origin == i.origin })
	}
}

// LaunchImages returns each image that a new instance might boot now.
func (g *Group) LaunchImages() []string {
	images, _ := g.cloud.launchImages(g.launch())
	return images
}

// LaunchImage returns the first of them, or "" if nothing could be launched.
func (g *Group) LaunchImage() string { return cmp.Or(g.LaunchImages()...) }

func (c *Cloud) launchImages(l Launch) (images []string, floats bool) {
	sources, _ := c.sources(l)
	for _, s := range sources {
		floats = floats || s.floats
		if id, err := c.imageID(s.data); err == nil && !slices.Contains(images, id) {
			images = append(images, id)
		}
	}
	return images, floats
}

func (g *Group) noteLaunchImages(principal string) {
	before := g.images
	g.images, g.floats = g.cloud.launchImages(g.launch())
	if !slices.Equal(before, g.images) {
		g.cloud.world.Note(LaunchImageChanged{g.Where(), principal, before, g.images})
	}
}

func (g *Group) suspended(process string) bool { return slices.Contains(g.Suspended, process) }

func (p *WarmPool) state() string {
	if p == nil || p.State == "" {
		return "Stopped"
	}
	return p.State
}

func (g *Group) poolSize() int {
	if g.WarmPool == nil {
		return 0
	}
	prepared := g.Capacity.Max
	if limit := g.WarmPool.MaxPrepared; limit != nil && *limit >= 0 {
		prepared = *limit
	}
	return min(max(g.WarmPool.Min, prepared-g.Capacity.Desired, 0), maxDesired)
}
