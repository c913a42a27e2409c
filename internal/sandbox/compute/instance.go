package compute

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// The lifecycle states that others test for.
const (
	InService  = "InService"
	Standby    = "Standby"
	Terminated = "Terminated"
	warmed     = "Warmed:"
)

const groupTag = "aws:autoscaling:groupName"

// Instance is an EC2 instance.
type Instance struct {
	serial
	ID string
	// Group is empty for a lone instance.
	Group                   string
	Image                   *Image
	Type, Profile, UserData string
	Tags                    map[string]string
	// State is EC2's, and Lifecycle is Auto Scaling's.
	State, Lifecycle string
	Protected        bool
	// Launched is EC2's launch time, which each start renews, unlike Created.
	Created, Launched time.Time
	// Entered is when it last entered service.
	Entered time.Time
	// Target is what its load balancers have made of it since TargetSince. Unhealthy is Auto Scaling's own word.
	Target      TargetState
	TargetSince time.Time
	Unhealthy   bool

	// Boot turns to BootFails when one of its Needs fails it, or if it starts while all boots fail.
	Boot     Boot
	BootTime time.Duration
	Needs    Needs
	Outcome  Outcome
	// FirstBoot and LastBoot are when the operating system started; zero until it has.
	FirstBoot, LastBoot time.Time
	Boots               int
	// Interrupted is set when it was stopped or rebooted before its first boot had finished.
	Interrupted bool
	// Unconnected is set where it was launched while no host could reach ECS.
	Unconnected bool
	// Seeded instances were there before the simulation began.
	Seeded bool

	cloud   *Cloud
	group   *Group
	origin  origin
	ec2Tags []types.Tag
	// seenInService is when a boot that waits for service learns of it.
	seenInService time.Time
	checks        healthChecks
	// byHand are the balancers with which it was registered before it entered service.
	byHand []Balancer
	// activity is the launch or termination that it is in.
	activity *activity
	// death is the state reason of an instance that does not survive its launch.
	death   string
	network Network
	// cluster is the one that its user data names.
	cluster string
	// fromPool is set once it has left the warm pool.
	fromPool bool
	// actions hold it now, and queued are the hooks whose turn is still to come.
	actions []*action
	queued  []string
	past    reads.Past[standing]
	// moves counts its changes of lifecycle state, so that a timer can tell that it is out of date.
	moves int
}

// standing is the part of an instance that a stale read shows as it was.
type standing struct {
	state, lifecycle string
	launched         time.Time
	target           TargetState
}

func (i *Instance) standing() standing { return standing{i.State, i.Lifecycle, i.Launched, i.Target} }

func (i *Instance) standingAt(then time.Time) standing { return i.past.At(then, i.standing()) }

// Warm reports whether it belongs to the warm pool.
func (i *Instance) Warm() bool { return strings.HasPrefix(i.Lifecycle, warmed) }

// Starting reports whether it is on its way into service or into the warm pool.
func (i *Instance) Starting() bool { return strings.Contains(i.Lifecycle, "Pending") }

// Leaving reports whether it is terminating, or has terminated.
func (i *Instance) Leaving() bool { return strings.Contains(i.Lifecycle, "Terminat") }

// Active reports whether it counts toward its group's desired capacity.
func (i *Instance) Active() bool {
	return i.Lifecycle == InService || strings.HasPrefix(i.Lifecycle, "Pending")
}

// pooled reports whether it counts toward its warm pool's size.
func (i *Instance) pooled() bool { return i.Warm() && !i.Leaving() }

// Instance returns an instance in any state, or nil if there never was one.
func (c *Cloud) Instance(id string) *Instance { return c.launched[id] }

// Instances returns those that EC2 lists, oldest first.
func (c *Cloud) Instances() []*Instance { return c.instances.all }

// SeedInstance makes a lone instance that booted long ago.
func (c *Cloud) SeedInstance(data LaunchData) (*Instance, error) {
	i, err := c.newInstance(source{data: data}, nil)
	if err == nil {
		i.backdate()
	}
	return i, err
}

// RunInstance launches a lone instance.
func (c *Cloud) RunInstance(data LaunchData) (*Instance, error) {
	i, err := c.newInstance(source{data: data}, nil)
	if err == nil {
		c.world.Note(InstanceLaunched{Subject: i.subject(), Cause: Cause{Why: ByHand, By: sim.Outsider}})
		i.start(true, func() {})
	}
	return i, err
}

func (c *Cloud) newInstance(from source, g *Group) (*Instance, error) {
	image, instanceType, err := c.dryRun(from.data)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(c.refusal(instanceType), from.data.Network.inUse(g)); err != nil {
		return nil, err
	}
	i := &Instance{
		serial: c.next(), ID: c.world.ID("i"), Image: image, Type: instanceType,
		Profile: from.data.Profile, UserData: from.data.UserData, Tags: map[string]string{},
		State: "pending", Created: c.world.Now(), Launched: c.world.Now(), Boot: image.Boot, BootTime: image.BootTime,
		Needs: c.needsOf(g, from.data), cloud: c, group: g, origin: from.origin, death: c.deathOf(image),
	}
	i.network, i.cluster, i.Unconnected = from.data.Network, ClusterIn(i.UserData), c.world.Now().Before(c.joinsFailUntil)
	maps.Copy(i.Tags, from.data.Tags)
	if from.template != nil {
		i.Tags["aws:ec2launchtemplate:id"], i.Tags["aws:ec2launchtemplate:version"] = from.template.ID, strconv.Itoa(from.version)
	}
	if g != nil {
		for key, value := range g.Tags {
			if !slices.Contains(g.Unpropagated, key) {
				i.Tags[key] = value
			}
		}
		i.Group, i.Tags[groupTag], i.Protected = g.Name, g.Name, g.ProtectNew
		g.Instances = append(g.Instances, i)
		c.tagged[g.Name] = append(c.tagged[g.Name], i)
	}
	i.ec2Tags = ec2Tags(i.Tags)
	if c.BootOf != nil {
		i.Boot = cmp.Or(c.BootOf(i), i.Boot)
	}
	c.launched[i.ID] = i
	c.instances.add(i.ID, i)
	return i, nil
}

func (i *Instance) backdate() {
	then := i.cloud.world.Now().Add(-seededInstanceAge)
	i.Created, i.Launched, i.FirstBoot, i.LastBoot, i.Entered = then, then, then, then, then
	i.State, i.Boots, i.Seeded, i.death = "running", 1, true, ""
	if i.Boot != BootHangs {
		i.Outcome = Outcome{Ending: EndedWell, Ended: then.Add(i.BootTime)}
	}
	if i.Boot == BootFails {
		i.Outcome.Ending = EndedBadly
	}
}

func (i *Instance) setState(state string) {
	world := i.cloud.world
	i.past.Keep(world, i.standing())
	i.State = state
	world.Emit(sim.Event{
		Source: "aws.ec2", DetailType: "EC2 Instance State-change Notification",
		Resources: []string{sim.ARN("ec2", "instance/"+i.ID)},
		Detail:    map[string]any{"instance-id": i.ID, "state": state},
	})
}

// start takes it through pending to running. One that wakes from hibernation does not boot.
func (i *Instance) start(boots bool, running func()) {
	world := i.cloud.world
	i.setState("pending")
	i.Launched = world.Now()
	world.After(world.Latency("instance-start", 10*time.Second), func() {
		if i.State != "pending" {
			return
		}
		if i.death != "" {
			i.die()
			return
		}
		i.setState("running")
		if boots {
			i.boot()
		}
		running()
	})
}

// shutDown terminates it in EC2, which goes on listing it for an hour.
func (i *Instance) shutDown(gone func()) {
	c := i.cloud
	i.endBoot(EndedCutShort)
	i.setState("shutting-down")
	c.world.After(c.world.Latency("instance-shutdown", 30*time.Second), func() {
		i.setState("terminated")
		gone()
		c.world.After(time.Hour, func() {
			c.instances.remove(i.ID)
			c.tagged[i.Group] = slices.DeleteFunc(c.tagged[i.Group], func(other *Instance) bool { return other == i })
		})
	})
}

// Kill ends an instance as a failed health check would. Its group replaces it.
func (c *Cloud) Kill(i *Instance) {
	cause := Cause{Why: Unhealthy, By: sim.Outsider}
	switch {
	case i.group != nil:
		i.group.Terminate(i, cause)
	case i.State == "pending" || i.State == "running":
		c.world.Note(InstanceTerminated{Subject: i.subject(), Cause: cause})
		i.shutDown(func() {})
	}
}

func (i *Instance) subject() Subject {
	s := Subject{Instance: i.ID, Image: i.Image.ID, Boot: i.Boot, Needs: i.Needs}
	if i.group != nil {
		s.Where = i.group.Where()
	}
	return s
}
