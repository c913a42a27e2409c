package cloud

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

const (
	ecsNamesPerCall = 100
	// hostsPerFilter keeps an expression within the 2,000 characters of the cluster query language.
	hostsPerFilter = 50
)

// Clusters is how ECS is laid out in the region.
type Clusters struct {
	// WithHosts names, in order, those in which some instance is registered.
	WithHosts []string
	// Groups holds, by Auto Scaling group, each capacity provider that a cluster uses. Any other neither drains nor protects.
	Groups map[string]fleet.ECSGroup
}

func (c *Client) ecs() *ecs.Client {
	if c.builtECS == nil {
		c.builtECS = ecs.NewFromConfig(c.config)
	}
	return c.builtECS
}

// Clusters reads them all, with their capacity providers.
func (c *Client) Clusters(ctx context.Context) (*Clusters, error) {
	var arns []string
	err := eachPage(ctx, ecs.NewListClustersPaginator(c.ecs(), &ecs.ListClustersInput{}), func(page *ecs.ListClustersOutput) {
		arns = append(arns, page.ClusterArns...)
	})
	if err != nil {
		return nil, err
	}
	clusters, clusterOf := &Clusters{Groups: map[string]fleet.ECSGroup{}}, map[string]string{}
	var providers []string
	for batch := range slices.Chunk(distinct(arns), ecsNamesPerCall) {
		out, err := c.ecs().DescribeClusters(ctx, &ecs.DescribeClustersInput{Clusters: batch})
		if err != nil {
			return nil, err
		}
		for _, cluster := range out.Clusters {
			if cluster.RegisteredContainerInstancesCount > 0 {
				clusters.WithHosts = append(clusters.WithHosts, aws.ToString(cluster.ClusterName))
			}
			for _, provider := range cluster.CapacityProviders {
				if !strings.HasPrefix(provider, "FARGATE") {
					providers, clusterOf[provider] = append(providers, provider), aws.ToString(cluster.ClusterName)
				}
			}
		}
	}
	slices.Sort(clusters.WithHosts)
	return clusters, c.eachProvider(ctx, providers, func(name string, given *types.AutoScalingGroupProvider) {
		group := aws.ToString(given.AutoScalingGroupArn)
		if _, inARN, isARN := strings.Cut(group, ":autoScalingGroupName/"); isARN {
			group = inARN
		}
		clusters.Groups[group] = fleet.ECSGroup{ProviderCluster: clusterOf[name], Provider: fleet.CapacityProvider{
			Name: name, Drains: given.ManagedDraining == types.ManagedDrainingEnabled,
			Protects: given.ManagedTerminationProtection == types.ManagedTerminationProtectionEnabled,
		}}
	})
}

func (c *Client) eachProvider(ctx context.Context, names []string, visit func(string, *types.AutoScalingGroupProvider)) error {
	for batch := range slices.Chunk(distinct(names), ecsNamesPerCall) {
		// The SDK has no paginator for this call.
		for input := (&ecs.DescribeCapacityProvidersInput{CapacityProviders: batch}); ; {
			out, err := c.ecs().DescribeCapacityProviders(ctx, input)
			if err != nil {
				return err
			}
			for _, provider := range out.CapacityProviders {
				if provider.AutoScalingGroupProvider != nil && provider.Status == types.CapacityProviderStatusActive {
					visit(aws.ToString(provider.Name), provider.AutoScalingGroupProvider)
				}
			}
			if aws.ToString(out.NextToken) == "" {
				break
			}
			input = &ecs.DescribeCapacityProvidersInput{CapacityProviders: batch, NextToken: out.NextToken}
		}
	}
	return nil
}

// Hosts says, of each of the instances that is registered in the cluster, whether it has joined: it is active or
// draining, and its agent is connected. A cluster that has gone has none.
func (c *Client) Hosts(ctx context.Context, cluster string, instances []string) (map[string]bool, error) {
	joined := map[string]bool{}
	for batch := range slices.Chunk(distinct(instances), hostsPerFilter) {
		var arns []string
		input := &ecs.ListContainerInstancesInput{Cluster: &cluster, Filter: aws.String("ec2InstanceId in ['" + strings.Join(batch, "', '") + "']")}
		err := eachPage(ctx, ecs.NewListContainerInstancesPaginator(c.ecs(), input), func(page *ecs.ListContainerInstancesOutput) {
			arns = append(arns, page.ContainerInstanceArns...)
		})
		if err != nil && !hasCode(err, "ClusterNotFoundException") {
			return nil, err
		}
		for some := range slices.Chunk(arns, ecsNamesPerCall) {
			out, err := c.ecs().DescribeContainerInstances(ctx, &ecs.DescribeContainerInstancesInput{Cluster: &cluster, ContainerInstances: some})
			if err != nil {
				return nil, err
			}
			for _, host := range out.ContainerInstances {
				id, status := aws.ToString(host.Ec2InstanceId), aws.ToString(host.Status)
				joined[id] = joined[id] || (host.AgentConnected && (status == "ACTIVE" || status == "DRAINING"))
			}
		}
	}
	return joined, nil
}
