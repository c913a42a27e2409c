package compute

import "fmt"

// SeedGroup makes a group that has long been in service, with no events and no journal entries.
func (c *Cloud) SeedGroup(spec GroupSpec) (*Group, error) {
	g, err := c.newGroup(spec)
	if err != nil {
		return nil, err
	}
	g.Created = g.Created.Add(-seededInstanceAge)
	return g, g.seedInstances()
}

// Seed changes a seeded group's hooks or warm pool, as if long ago.
func (g *Group) Seed(change func(*GroupSpec)) error {
	change(&g.GroupSpec)
	if err := g.cloud.checkSpec(&g.GroupSpec); err != nil {
		return err
	}
	return g.seedInstances()
}

// maxSeeded keeps many large groups, stacks' and warm pools included, from running the sandbox out of memory.
const maxSeeded = 200_000

// seedInstances fills the group and its warm pool with instances that booted long ago.
func (g *Group) seedInstances() error {
	if len(g.cloud.instances.all)-len(g.Instances)+g.Capacity.Desired+g.poolSize() > maxSeeded {
		return fmt.Errorf("group %s brings the account to more than %d instances; make the groups smaller, or split the scenario", g.Name, maxSeeded)
	}
	g.seeding = true
	defer func() { g.seeding = false }()
	defer g.protectHosts()
	for g.Count((*Instance).Active) < g.Capacity.Desired || g.Count((*Instance).pooled) < g.poolSize() {
		i, err := g.newInstance()
		if err != nil {
			return fmt.Errorf("group %s cannot launch: %s", g.Name, Message(err))
		}
		i.backdate()
		if g.Count((*Instance).Active) < g.Capacity.Desired {
			i.Lifecycle = InService
			g.tally.seed(i.Image.ID)
			i.seedTarget()
			continue
		}
		if i.Lifecycle = warmed + g.WarmPool.state(); g.WarmPool.state() != "Running" {
			i.State = "stopped"
		}
	}
	return nil
}
