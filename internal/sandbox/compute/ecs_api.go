package compute

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// ECS serves ECS's reads of clusters, capacity providers and container instances. There are no tasks.
type ECS struct{ cloud *Cloud }

// cluster exists for as long as a group's launches or instances name it.
type cluster struct {
	serial
	name   string
	groups []*Group
}

func (s *ECS) clusters() []*cluster {
	var all []*cluster
	add := func(name string, g *Group) {
		at := slices.IndexFunc(all, func(c *cluster) bool { return c.name == name })
		switch {
		case name == "":
		case at < 0:
			all = append(all, &cluster{serial(len(all) + 1), name, []*Group{g}})
		case !slices.Contains(all[at].groups, g):
			all[at].groups = append(all[at].groups, g)
		}
	}
	for _, g := range s.cloud.Groups() {
		add(g.LaunchCluster(), g)
		for _, i := range g.Instances {
			add(i.Cluster(), g)
		}
	}
	return all
}

// LaunchCluster is the ECS cluster that an instance launched now would join, if any.
func (g *Group) LaunchCluster() string {
	if sources, _ := g.cloud.sources(g.launch()); len(sources) > 0 {
		return g.clusterOf(ClusterIn(sources[0].data.UserData))
	}
	return ""
}

func (s *ECS) cluster(nameOrARN string) *cluster {
	for _, c := range s.clusters() {
		if c.name == lastSegment(nameOrARN) {
			return c
		}
	}
	return nil
}

func (s *ECS) hosts(c *cluster) []*Instance {
	var hosts []*Instance
	then := reads.AsOf(s.cloud.world)
	for _, g := range c.groups {
		for _, i := range g.Instances {
			if i.Cluster() == c.name && i.Joined(then) {
				hosts = append(hosts, i)
			}
		}
	}
	slices.SortFunc(hosts, byPlace)
	return hosts
}

const ecsMost = 100

func ecsPageSize(asked *int32, most int) (int, error) {
	if asked == nil {
		return most, nil
	}
	if *asked < 1 || int(*asked) > most {
		return 0, sim.Refuse("InvalidParameterException", "maxResults must be between 1 and %d.", most)
	}
	return int(*asked), nil
}

func checkNames(field string, names []string) error {
	if len(names) > ecsMost {
		return sim.Refuse("InvalidParameterException", "%s can have at most %d items.", field, ecsMost)
	}
	return nil
}

var errNoCluster = &types.ClusterNotFoundException{Message: new("Cluster not found.")}

// ListClusters pages their ARNs.
func (s *ECS) ListClusters(_ context.Context, in *ecs.ListClustersInput) (*ecs.ListClustersOutput, error) {
	size, err := ecsPageSize(in.MaxResults, ecsMost)
	if err != nil {
		return nil, err
	}
	page, next, err := reads.Listing[*cluster]{Items: s.clusters(), Key: placeOf[*cluster], Token: in.NextToken, Size: size}.Page(s.cloud.world)
	out := &ecs.ListClustersOutput{NextToken: next}
	for _, c := range page {
		out.ClusterArns = append(out.ClusterArns, sim.ARN("ecs", "cluster/"+c.name))
	}
	return out, err
}

// DescribeClusters lists one that does not exist among its failures.
func (s *ECS) DescribeClusters(_ context.Context, in *ecs.DescribeClustersInput) (*ecs.DescribeClustersOutput, error) {
	out := &ecs.DescribeClustersOutput{}
	for _, name := range in.Clusters {
		c := s.cluster(name)
		if c == nil {
			out.Failures = append(out.Failures, types.Failure{Arn: new(name), Reason: new("MISSING")})
			continue
		}
		described := types.Cluster{
			ClusterName: new(c.name), ClusterArn: new(sim.ARN("ecs", "cluster/"+c.name)), Status: new("ACTIVE"),
			RegisteredContainerInstancesCount: int32(len(s.hosts(c))),
		}
		for _, g := range c.groups {
			if g.Provider != nil && g.LaunchCluster() == c.name {
				described.CapacityProviders = append(described.CapacityProviders, g.Provider.Name)
			}
		}
		out.Clusters = append(out.Clusters, described)
	}
	return out, checkNames("clusters", in.Clusters)
}

// DescribeCapacityProviders gives ten a page.
func (s *ECS) DescribeCapacityProviders(_ context.Context, in *ecs.DescribeCapacityProvidersInput) (*ecs.DescribeCapacityProvidersOutput, error) {
	size, err := ecsPageSize(in.MaxResults, 10)
	if err != nil {
		return nil, err
	}
	if in.Cluster != nil {
		return nil, sim.Unmodelled("capacity providers by cluster")
	}
	page, next, err := reads.Listing[*Group]{
		Items: s.cloud.Groups(), Key: placeOf[*Group], Token: in.NextToken, Size: size,
		Keep: func(g *Group) bool {
			return g.Provider != nil && (len(in.CapacityProviders) == 0 || slices.Contains(in.CapacityProviders, g.Provider.Name))
		},
	}.Page(s.cloud.world)
	if err != nil {
		return nil, err
	}
	word := map[bool]string{true: "ENABLED", false: "DISABLED"}
	out := &ecs.DescribeCapacityProvidersOutput{NextToken: next}
	for _, g := range page {
		out.CapacityProviders = append(out.CapacityProviders, types.CapacityProvider{
			Name: new(g.Provider.Name), CapacityProviderArn: new(sim.ARN("ecs", "capacity-provider/"+g.Provider.Name)), Status: types.CapacityProviderStatusActive,
			AutoScalingGroupProvider: &types.AutoScalingGroupProvider{
				AutoScalingGroupArn: new(g.ARN), ManagedDraining: types.ManagedDraining(word[g.Provider.Drains]),
				ManagedTerminationProtection: types.ManagedTerminationProtection(word[g.Provider.Protects]),
			},
		})
	}
	return out, checkNames("capacityProviders", in.CapacityProviders)
}

var byInstanceID = regexp.MustCompile(`^ec2InstanceId in \['[\w-]+'(, ?'[\w-]+')*\]$`)

// ListContainerInstances knows one filter, on a list of instance ids.
func (s *ECS) ListContainerInstances(_ context.Context, in *ecs.ListContainerInstancesInput) (*ecs.ListContainerInstancesOutput, error) {
	c, filter := s.cluster(aws.ToString(in.Cluster)), aws.ToString(in.Filter)
	size, err := ecsPageSize(in.MaxResults, ecsMost)
	switch {
	case err != nil:
		return nil, err
	case c == nil:
		return nil, errNoCluster
	case in.Status != "" || (filter != "" && !byInstanceID.MatchString(filter)):
		return nil, sim.Unmodelled("container instances by status, or by a filter other than ec2InstanceId in […]")
	}
	page, next, err := reads.Listing[*Instance]{
		Items: s.hosts(c), Key: placeOf[*Instance], Token: in.NextToken, Size: size,
		Keep: func(i *Instance) bool { return filter == "" || strings.Contains(filter, "'"+i.ID+"'") },
	}.Page(s.cloud.world)
	out := &ecs.ListContainerInstancesOutput{NextToken: next}
	for _, i := range page {
		out.ContainerInstanceArns = append(out.ContainerInstanceArns, hostARN(i))
	}
	return out, err
}

func hostARN(i *Instance) string {
	return sim.ARN("ecs", "container-instance/"+i.Cluster()+"/"+strings.TrimPrefix(i.ID, "i-"))
}

// DescribeContainerInstances shows a host as DRAINING while ECS's hook holds it.
func (s *ECS) DescribeContainerInstances(_ context.Context, in *ecs.DescribeContainerInstancesInput) (*ecs.DescribeContainerInstancesOutput, error) {
	c := s.cluster(aws.ToString(in.Cluster))
	if c == nil {
		return nil, errNoCluster
	}
	out, hosts := &ecs.DescribeContainerInstancesOutput{}, s.hosts(c)
	for _, arn := range in.ContainerInstances {
		at := slices.IndexFunc(hosts, func(i *Instance) bool { return hostARN(i) == arn })
		if at < 0 {
			out.Failures = append(out.Failures, types.Failure{Arn: new(arn), Reason: new("MISSING")})
			continue
		}
		i, status := hosts[at], "ACTIVE"
		if provider := i.group.Provider; i.Leaving() && provider != nil && provider.Drains {
			status = "DRAINING"
		}
		out.ContainerInstances = append(out.ContainerInstances, types.ContainerInstance{
			ContainerInstanceArn: new(arn), Ec2InstanceId: new(i.ID), Status: new(status), AgentConnected: true,
		})
	}
	return out, checkNames("containerInstances", in.ContainerInstances)
}
