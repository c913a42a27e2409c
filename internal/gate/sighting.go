package gate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/admission"
	"github.com/amiroll/amiroll/internal/cloud"
	"github.com/amiroll/amiroll/internal/fleet"
)

// sighting is an instance as Auto Scaling and EC2 describe it. Either part is zero where they do not.
type sighting struct {
	member  cloud.Membership
	machine cloud.Machine
}

func (s sighting) listed() bool { return s.machine.State != "" }

func (s sighting) image() string { return cmp.Or(s.member.Image, s.machine.Image) }

// gone says why the instance cannot be judged; empty if it can.
func (s sighting) gone() string {
	switch {
	case !s.listed():
		return "EC2 does not list the instance"
	case !up(s.machine):
		return "the instance is " + s.machine.State
	case fleet.Instance{State: s.member.State}.Leaving():
		return "the instance is leaving its group"
	}
	return ""
}

func (s sighting) instance() admission.Instance {
	return admission.Instance{
		Group: s.member.Group, Image: s.image(), Source: s.member.Source,
		Windows: s.machine.Windows, Warm: warm(s.member), Launched: s.machine.Launched, Gone: s.gone(),
	}
}

func up(m cloud.Machine) bool { return m.State == "pending" || m.State == "running" }

func held(m cloud.Membership) bool { return fleet.Instance{State: m.State}.Held() }

func warm(m cloud.Membership) bool { return strings.HasPrefix(m.State, "Warmed:") }

// nearingHook reports whether launch hooks have yet to take hold of the instance.
func nearingHook(m cloud.Membership) bool {
	return strings.HasSuffix(m.State, "Pending") || strings.Contains(m.State, "RootVolume")
}

// asleep reports whether Auto Scaling has not, or not yet, noticed that the instance is starting.
func asleep(m cloud.Membership) bool {
	return m.Group == "" || m.State == "Warmed:Stopped" || m.State == "Warmed:Hibernated"
}

// census describes a set of instances, asking about all of them at once, and only when it must.
type census struct {
	cloud *cloud.Client
	ids   []string

	members  map[string]cloud.Membership
	machines map[string]cloud.Machine
	pools    map[string][]fleet.Instance
}

func (c *census) machine(ctx context.Context, id string) (machine cloud.Machine, err error) {
	if c.machines == nil {
		c.machines, err = c.cloud.Machines(ctx, c.ids)
	}
	return c.machines[id], err
}

func (c *census) membership(ctx context.Context, id string) (member cloud.Membership, err error) {
	if c.members == nil {
		c.members, err = c.cloud.Memberships(ctx, c.ids)
	}
	if member, listed := c.members[id]; listed || err != nil {
		return member, err
	}
	// Only DescribeWarmPool is documented to list a warm pool.
	machine, err := c.machine(ctx, id)
	if err != nil || machine.Group == "" || !up(machine) {
		return member, err
	}
	pool, read := c.pools[machine.Group]
	if !read {
		if pool, err = c.cloud.WarmPool(ctx, machine.Group); err != nil {
			return member, err
		}
		c.pools[machine.Group] = pool
	}
	if i := slices.IndexFunc(pool, func(pooled fleet.Instance) bool { return pooled.ID == id }); i >= 0 {
		member = cloud.Membership{Group: machine.Group, State: pool[i].State}
	}
	return member, nil
}

func (c *census) sight(ctx context.Context, id string) (sighting, error) {
	member, err := c.membership(ctx, id)
	if err != nil {
		return sighting{}, err
	}
	machine, err := c.machine(ctx, id)
	return sighting{member, machine}, err
}

func newCensus(client *cloud.Client, ids ...string) *census {
	return &census{cloud: client, ids: ids, pools: map[string][]fleet.Instance{}}
}

// sightAfresh is for the moment before a decision that cannot be taken back.
func (v *visit) sightAfresh(ctx context.Context) (sighting, error) {
	return newCensus(v.cloud, v.msg.instance).sight(ctx, v.msg.instance)
}
