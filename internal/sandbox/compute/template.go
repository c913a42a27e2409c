package compute

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// LaunchData is what a launch template version or a launch configuration says.
type LaunchData struct {
	// Image is an id, or "resolve:ssm:" and a parameter.
	Image, InstanceType string
	// UserData is not encoded.
	UserData string
	// Profile is the instance profile's name, and Role its role's, where that differs.
	Profile, Role string
	// Volumes holds sizes in GiB by device name; 0 for a mapping that states none.
	Volumes map[string]int
	// Snapshots holds, for some of those devices, the snapshot's id.
	Snapshots map[string]string
	// Accelerator is the type of an Elastic Inference accelerator, which EC2 no longer offers.
	Accelerator string
	// Tags go on each instance.
	Tags    map[string]string
	Network Network
	// ByAttributes stands for instance requirements in place of a type.
	ByAttributes bool
}

// alias returns the parameter that names the image at each launch, if one does.
func (d LaunchData) alias() (string, bool) { return strings.CutPrefix(d.Image, "resolve:ssm:") }

// Template is a launch template.
type Template struct {
	serial
	ID, Name string
	Tags     map[string]string
	// Versions holds version 1 first.
	Versions []Version
	Default  int
	// Operator is the service that alone may change it, if one does.
	Operator string

	deleted      int
	pastDefaults reads.Past[int]
}

// Version is one version of a launch template.
type Version struct {
	LaunchData
	Description string
	Created     time.Time
	Deleted     bool
}

// TemplateRef names a version as a group does: by number, "$Latest" or "$Default".
type TemplateRef struct{ ID, Version string }

// Ref names one of the template's versions.
func (t *Template) Ref(version string) TemplateRef { return TemplateRef{t.ID, version} }

// Latest is the number of the newest version that has not been deleted.
func (t *Template) Latest() int {
	number := len(t.Versions)
	for t.Versions[number-1].Deleted {
		number--
	}
	return number
}

// number returns the version that the name stands for now.
func (t *Template) number(version string) (int, error) {
	switch version {
	case "$Latest":
		return t.Latest(), nil
	case "$Default", "":
		return t.Default, nil
	}
	if n, err := strconv.Atoi(version); err == nil && n >= 1 && n <= len(t.Versions) && !t.Versions[n-1].Deleted {
		return n, nil
	}
	return 0, sim.Refuse("InvalidLaunchTemplateId.VersionNotFound", "Could not find launch template version %s for template %s", version, t.ID)
}

// CreateTemplate makes a launch template with one version.
func (c *Cloud) CreateTemplate(name string, data LaunchData) (*Template, error) {
	if c.templateNames[name] != nil {
		return nil, sim.Refuse("InvalidLaunchTemplateName.AlreadyExistsException", "Launch template name already in use: %s", name)
	}
	t := &Template{serial: c.next(), ID: c.world.ID("lt"), Name: name, Default: 1, Versions: []Version{{LaunchData: data, Created: c.world.Now()}}}
	c.templates.add(t.ID, t)
	c.templateNames[name] = t
	return t, nil
}

// Template finds a launch template by id or name; nil if there is none.
func (c *Cloud) Template(idOrName string) *Template {
	return cmp.Or(c.templates.byName[idOrName], c.templateNames[idOrName])
}

// AddVersion adds a version as an outsider, and returns its number.
func (c *Cloud) AddVersion(t *Template, data LaunchData) int {
	return c.AddVersionAs(sim.Outsider, t, data)
}

// AddVersionAs adds a version, which groups on $Latest take at once.
func (c *Cloud) AddVersionAs(principal string, t *Template, data LaunchData) int {
	return c.addVersion(principal, t, Version{LaunchData: data})
}

func (c *Cloud) addVersion(principal string, t *Template, version Version) int {
	version.Created = c.world.Now()
	t.Versions = append(t.Versions, version)
	c.followChange(principal, t.ID)
	return len(t.Versions)
}

// SetDefault changes a template's default version, as an outsider.
func (c *Cloud) SetDefault(t *Template, version int) error {
	if _, err := t.number(strconv.Itoa(version)); err != nil {
		return err
	}
	c.setDefault(sim.Outsider, t, version)
	return nil
}

func (c *Cloud) setDefault(principal string, t *Template, version int) {
	if version == t.Default {
		return
	}
	c.world.Note(DefaultChanged{t.ID, t.Name, principal, t.Default, version})
	t.pastDefaults.Keep(c.world, t.Default)
	t.Default = version
	c.followChange(principal, t.ID)
}

// DeleteTemplate deletes a launch template, even one in use.
func (c *Cloud) DeleteTemplate(t *Template) {
	c.templates.remove(t.ID)
	delete(c.templateNames, t.Name)
}

// AliasChanged journals the new launch image of each group that reads the SSM parameter at launch.
// It cannot know who wrote the parameter, so those facts name nobody.
func (c *Cloud) AliasChanged(string) { c.followChange("", "") }

// followChange looks again at the groups whose image can move without an update of the group:
// those on this template, or with no id all of them.
func (c *Cloud) followChange(principal, templateID string) {
	for _, g := range c.groups.all {
		if g.floats && (templateID == "" || g.launch().uses(templateID)) {
			g.noteLaunchImages(principal)
			g.wake()
		}
	}
}
