package compute

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// Image is an AMI. AddImage fills in zero fields.
type Image struct {
	serial
	ID, Name, State                    string
	Architecture, BootMode, RootDevice string
	// Owner is an account's id, or "amazon". Only the owner sees the Tags, but for those under ec2:SharedTag/.
	Owner string
	Tags  map[string]string
	// RootSize is the root snapshot's size in GiB.
	RootSize            int
	Created, Deprecated time.Time
	Windows             bool
	// Disallowed images fail the account's Allowed AMIs criteria in audit mode, and still launch.
	// Hidden ones fail them when enforced: they can be neither seen nor used.
	Disallowed, Hidden bool
	// SupportedTypes and UnsupportedTypes are its instance type specification.
	SupportedTypes, UnsupportedTypes []string
	Boot                             Boot
	BootTime                         time.Duration
	// Unless it NeverJoins, an instance joins its ECS cluster JoinsAfter its boot.
	NeverJoins bool
	JoinsAfter time.Duration
	// DiesAtLaunch is an image whose snapshot's key the account cannot use.
	DiesAtLaunch bool
	// Unless it NeverServes, an instance passes load balancer checks from ServesAfter its boot, for ServesFor or for good.
	NeverServes            bool
	ServesAfter, ServesFor time.Duration
	// AwaitsService is for one whose service does not start while a launch hook holds its instance, though its boot ends.
	AwaitsService bool
	// Changed is when its state was last set; zero if it never was.
	Changed time.Time

	deregistered time.Time
}

// AddImage registers an image, or redefines the one with its id.
func (c *Cloud) AddImage(image Image) *Image {
	image.Name = cmp.Or(image.Name, "image-"+strings.TrimPrefix(image.ID, "ami-"))
	image.Owner = cmp.Or(image.Owner, "999999999999")
	image.State = cmp.Or(image.State, "available")
	image.Architecture = cmp.Or(image.Architecture, "x86_64")
	image.RootDevice = cmp.Or(image.RootDevice, "/dev/xvda")
	image.RootSize = cmp.Or(image.RootSize, 8)
	image.Boot = cmp.Or(image.Boot, BootOK)
	image.BootTime = cmp.Or(image.BootTime, 90*time.Second)
	if image.Created.IsZero() {
		image.Created = c.world.Now().Add(-seededImageAge)
	}
	if known := c.Image(image.ID); known != nil {
		image.serial = known.serial
		*known = image
		return known
	}
	image.serial = c.next()
	c.images.add(image.ID, &image)
	return &image
}

// Image returns an image in any state, or nil.
func (c *Cloud) Image(id string) *Image { return c.images.byName[id] }

// SetImageState deregisters, disables or enables an image.
func (c *Cloud) SetImageState(id, state string) error {
	image := c.Image(id)
	if image == nil {
		return fmt.Errorf("there is no image %s", id)
	}
	if states := types.ImageState("").Values(); !slices.Contains(states, types.ImageState(state)) {
		return fmt.Errorf("%q is no image state; use one of %v", state, states)
	}
	image.State, image.Changed = state, c.world.Now()
	if state == "deregistered" {
		image.deregistered = c.world.Now()
	}
	return nil
}

// Launchable returns the image, or the error that RunInstances would give for it.
func (c *Cloud) Launchable(id string) (*Image, error) {
	if !fleet.IsImageID(id) {
		return nil, malformedImage(id)
	}
	image := c.Image(id)
	if image == nil && c.DefaultImages {
		image = c.AddImage(Image{ID: id})
	}
	switch {
	case image == nil || image.Hidden:
		return nil, missingImages(id)
	case image.State == "deregistered":
		return nil, sim.Refuse("InvalidAMIID.Unavailable", "The image id '[%s]' does not exist", id)
	case image.State != "available":
		return nil, sim.Refuse("InvalidAMIID.Unavailable", "AMI '%s' is %s, and cannot be run", id, image.State)
	}
	return image, nil
}

func malformedImage(id string) error {
	return sim.Refuse("InvalidAMIID.Malformed", "Invalid id: %q (expecting \"ami-...\")", id)
}

func missingImages(ids ...string) error {
	if len(ids) > 1 {
		return sim.Refuse("InvalidAMIID.NotFound", "The image ids '[%s]' do not exist", strings.Join(ids, ", "))
	}
	return sim.Refuse("InvalidAMIID.NotFound", "The image id '[%s]' does not exist", ids[0])
}

// windows is in lower case, as EC2 sends it and unlike the SDK's constant.
const windows types.PlatformValues = "windows"
