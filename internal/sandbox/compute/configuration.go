package compute

import (
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Configuration is a launch configuration.
type Configuration struct {
	serial
	LaunchData
	Name    string
	Created time.Time
}

// CreateConfiguration makes a launch configuration.
func (c *Cloud) CreateConfiguration(name string, data LaunchData) (*Configuration, error) {
	if c.configurations.byName[name] != nil {
		return nil, sim.Refuse("AlreadyExists", "Launch Configuration by this name already exists: %s", name)
	}
	if _, err := c.Launchable(data.Image); err != nil {
		return nil, err
	}
	made := &Configuration{c.next(), data, name, c.world.Now()}
	c.configurations.add(name, made)
	return made, nil
}

// DeleteConfiguration deletes a launch configuration.
func (c *Cloud) DeleteConfiguration(name string) { c.configurations.remove(name) }
