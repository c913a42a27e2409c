package compute

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const zone = sim.Region + "a"

var (
	instanceID = regexp.MustCompile(`^i-([0-9a-f]{8}|[0-9a-f]{17})$`)
	stateCodes = map[string]int32{"pending": 0, "running": 16, "shutting-down": 32, "terminated": 48, "stopping": 64, "stopped": 80}
)

// DescribeInstances fails whole on one id that it does not know, or not yet; a filter leaves that one out.
func (s *EC2) DescribeInstances(_ context.Context, in *ec2.DescribeInstancesInput) (*ec2.DescribeInstancesOutput, error) {
	c, then := s.cloud, reads.AsOf(s.cloud.world)
	if len(in.InstanceIds) > 0 && in.MaxResults != nil {
		return nil, sim.Refuse("InvalidParameterCombination", "The parameter instancesSet cannot be used with the parameter maxResults")
	}
	size, err := ec2PageSize(in.MaxResults, 5, 1000, 0)
	if err != nil {
		return nil, err
	}
	filters := ec2Filters(in.Filters)
	matches, err := compileFilters(filters, func(i *Instance) map[string]string { return i.Tags }, map[string]func(*Instance) string{
		"instance-id":         func(i *Instance) string { return i.ID },
		"image-id":            func(i *Instance) string { return i.Image.ID },
		"instance-type":       func(i *Instance) string { return i.Type },
		"instance-state-name": func(i *Instance) string { return i.standingAt(then).state },
	})
	if err != nil {
		return nil, err
	}
	if err := c.checkInstanceIDs(in.InstanceIds, then); err != nil {
		return nil, err
	}
	page, next, err := reads.Listing[*Instance]{
		Items: c.candidates(in.InstanceIds, filters), Key: placeOf[*Instance], Token: in.NextToken, Size: size,
		Keep: func(i *Instance) bool { return c.listed(i, then) && matches(i) },
	}.Page(c.world)
	if err != nil {
		return nil, err
	}
	out := &ec2.DescribeInstancesOutput{NextToken: next, Reservations: make([]types.Reservation, len(page))}
	for at, i := range page {
		out.Reservations[at] = types.Reservation{OwnerId: new(sim.Account), Instances: []types.Instance{i.describe(then)}}
	}
	return out, nil
}

// listed reports whether EC2's listing has caught up with the launch, which Auto Scaling shows at once.
func (c *Cloud) listed(i *Instance, then time.Time) bool {
	return i != nil && !i.Created.Add(c.world.Latency("instance-listed", 2*time.Second)).After(then)
}

func (c *Cloud) checkInstanceIDs(ids []string, then time.Time) error {
	var missing []string
	for _, id := range ids {
		if !instanceID.MatchString(id) {
			return sim.Refuse("InvalidInstanceID.Malformed", "Invalid id: %q", id)
		}
		if !c.listed(c.instances.byName[id], then) {
			missing = append(missing, id)
		}
	}
	switch len(missing) {
	case 0:
		return nil
	case 1:
		return sim.Refuse("InvalidInstanceID.NotFound", "The instance ID '%s' does not exist", missing[0])
	}
	return sim.Refuse("InvalidInstanceID.NotFound", "The instance IDs '%s' do not exist", strings.Join(missing, ", "))
}

// candidates narrows a listing by index, so that asking for a few does not cost a pass over all.
func (c *Cloud) candidates(ids []string, filters []filter) []*Instance {
	for _, f := range filters {
		if len(ids) > 0 || f.wildcards {
			continue
		}
		switch f.name {
		case "instance-id":
			ids = f.values
		case "tag:" + groupTag:
			var found []*Instance
			for _, group := range f.values {
				found = append(found, c.tagged[group]...)
			}
			slices.SortFunc(found, byPlace)
			return slices.Compact(found)
		}
	}
	found, _ := c.instances.named(ids)
	return found
}

func (i *Instance) describe(then time.Time) types.Instance {
	was := i.standingAt(then)
	described := types.Instance{
		InstanceId:      &i.ID,
		ImageId:         new(i.Image.ID),
		InstanceType:    types.InstanceType(i.Type),
		Architecture:    types.ArchitectureValues(i.Image.Architecture),
		LaunchTime:      new(was.launched),
		State:           &types.InstanceState{Name: types.InstanceStateName(was.state), Code: new(stateCodes[was.state])},
		Placement:       &types.Placement{AvailabilityZone: new(zone)},
		PlatformDetails: new("Linux/UNIX"),
		Tags:            i.ec2Tags,
	}
	if i.Image.Windows {
		described.Platform, described.PlatformDetails = windows, new("Windows")
	}
	if code, _, died := strings.Cut(i.death, ":"); died && was.state != "pending" {
		described.StateReason = &types.StateReason{Code: &code, Message: &i.death}
	}
	if i.Profile != "" {
		described.IamInstanceProfile = &types.IamInstanceProfile{Arn: new(IAMARN("instance-profile/" + i.Profile))}
	}
	return described
}
