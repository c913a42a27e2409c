package compute

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// changeable finds a group for a call that changes it, which only its operator may make.
func (s *AutoScaling) changeable(name *string) (*Group, error) {
	g, err := s.group(name)
	if err == nil {
		err = g.CheckOperator()
	}
	return g, err
}

// CheckOperator refuses a change of a group that has an operator, as no caller in the sandbox is one.
func (g *Group) CheckOperator() error {
	if g.Operator == "" {
		return nil
	}
	return sim.Refuse("AccessDenied", "The Auto Scaling group %s is managed by %s.", g.Name, g.Operator)
}

// supports applies the image's instance type specification.
func (i *Image) supports(instanceType string) bool {
	listed := func(pattern string) bool {
		return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$").MatchString(instanceType)
	}
	return !slices.ContainsFunc(i.UnsupportedTypes, listed) && (len(i.SupportedTypes) == 0 || slices.ContainsFunc(i.SupportedTypes, listed))
}

func (i *Image) describeTypes() *types.InstanceTypeSpecification {
	if len(i.SupportedTypes)+len(i.UnsupportedTypes) == 0 {
		return nil
	}
	items := func(patterns []string) (items []types.InstanceTypeItem) {
		for _, pattern := range patterns {
			items = append(items, types.InstanceTypeItem{InstanceType: new(pattern)})
		}
		return items
	}
	return &types.InstanceTypeSpecification{SupportedInstanceTypes: items(i.SupportedTypes), UnsupportedInstanceTypes: items(i.UnsupportedTypes)}
}
