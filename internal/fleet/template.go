package fleet

import (
	"cmp"
	"maps"
	"slices"
)

// The versions of a launch template that are not numbers.
const (
	LatestVersion  = "$Latest"
	DefaultVersion = "$Default"
)

const (
	// PinTag, on a launch template that amiroll edits, names the pin that is written with it.
	PinTag = "amiroll:pin"
	// MaxTemplateVersions is how many versions EC2 lets a launch template have.
	MaxTemplateVersions = 10_000
)

// Template is a launch template that amiroll edits, as one group uses it.
type Template struct {
	ID, Name string
	// Used is the version that the group launches from.
	Used, Latest, Default TemplateVersion
	// Versions is how many it has, or more where that is far from the limit.
	Versions int
	// DefaultShared is set where a group of no or another workload follows its default version.
	DefaultShared bool
}

// PruneRemedy says how to make room for more versions.
func (t Template) PruneRemedy() string {
	return "Delete old versions that no group uses: aws ec2 delete-launch-template-versions --launch-template-id " + t.ID +
		" --versions NUMBER... amiroll counts them again within six hours."
}

// TemplateVersion is one version of a launch template.
type TemplateVersion struct {
	Number int
	Image  string
	// Settings is a digest of all else that it holds, its description included.
	Settings string
	// Snapshots are the block devices for which it names one.
	Snapshots []string
}

// TemplateUsers is who else depends on a launch template. It is stored, as only a survey can tell.
type TemplateUsers struct {
	// InStack is set where a stack owns it, and Unsure names a stack that may but cannot be read.
	InStack bool   `json:"in_stack,omitempty"`
	Unsure  string `json:"unsure,omitempty"`
	// OnLatest and OnDefault each name one group outside the workload that follows that version, if any does.
	OnLatest  string `json:"on_latest,omitempty"`
	OnDefault string `json:"on_default,omitempty"`
}

// SameFindings reports whether two surveys found the same of what only a survey can.
func (l Locator) SameFindings(other Locator) bool {
	return slices.Equal(l.Conflicts, other.Conflicts) && maps.Equal(l.Templates, other.Templates)
}

// SourceName names what holds an image id, by something that a rollout does not change: its launch template, or an override of that.
func (ref ImageRef) SourceName() string {
	name := cmp.Or(ref.Path, ref.Source.TemplateID, "launch-configuration")
	if ref.Source.Image != "" {
		name += "/" + ref.Architecture()
	}
	return name
}

// Architecture is the one that all of its instance types need; empty if they do not say. Some old types of x86_64 boot i386 too.
func (ref ImageRef) Architecture() string {
	if needed := slices.DeleteFunc(slices.Clone(ref.Architectures), func(name string) bool { return name == "i386" }); len(needed) == 1 {
		return needed[0]
	}
	return ""
}

// Repoint changes one thing that a group launches from: its launch template's version number, or an override's image.
type Repoint struct {
	From           SourceRef
	Version, Image string
}
