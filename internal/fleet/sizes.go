package fleet

// The properties by which a template sizes a group.
const (
	MinSize         = "MinSize"
	MaxSize         = "MaxSize"
	DesiredCapacity = "DesiredCapacity"
)

// SizeProperties lists them.
var SizeProperties = []string{MinSize, MaxSize, DesiredCapacity}

// Of is the size that a property stands for.
func (c Capacity) Of(property string) int {
	return map[string]int{MinSize: c.Min, MaxSize: c.Max, DesiredCapacity: c.Desired}[property]
}

// Of is where the size of a property is held.
func (d *Declared) Of(property string) **int {
	return map[string]**int{MinSize: &d.Min, MaxSize: &d.Max, DesiredCapacity: &d.Desired}[property]
}

// SizeParameter is a root stack's parameter that sizes one group and feeds nothing else.
type SizeParameter struct {
	Name string
	// Properties are those of the group that take its value.
	Properties []string
	// Constraints are those of each stack that it passes through.
	Constraints []Constraint
}

// Constraint is what a parameter's declaration lets it be.
type Constraint struct {
	AllowedValues  []string `json:"allowed_values,omitempty"`
	AllowedPattern string   `json:"allowed_pattern,omitempty"`
	MinValue       *int     `json:"min_value,omitempty"`
	MaxValue       *int     `json:"max_value,omitempty"`
}

// KeptInstances says what a stack's own refresh does with protected and standby instances, in a policy's words.
type KeptInstances struct {
	Protected string `json:"protected,omitempty"`
	Standby   string `json:"standby,omitempty"`
}
