package cloud

import (
	"fmt"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestClustersGiveTheProvidersOfGroupsByNameOrARN(t *testing.T) {
	provider := func(name, group string, status types.CapacityProviderStatus) types.CapacityProvider {
		return types.CapacityProvider{Name: &name, Status: status, AutoScalingGroupProvider: &types.AutoScalingGroupProvider{
			AutoScalingGroupArn: &group, ManagedDraining: "ENABLED", ManagedTerminationProtection: "DISABLED",
		}}
	}
	clusters, err := stub(func(input any) (any, error) {
		switch in := input.(type) {
		case *ecs.ListClustersInput:
			return &ecs.ListClustersOutput{ClusterArns: []string{"shop", "empty"}}, nil
		case *ecs.DescribeCapacityProvidersInput:
			equal(t, in.CapacityProviders, []string{"a", "b", "c"})
			if in.NextToken == nil {
				return &ecs.DescribeCapacityProvidersOutput{NextToken: new("more"), CapacityProviders: []types.CapacityProvider{provider("a", "by/name", "ACTIVE")}}, nil
			}
			return &ecs.DescribeCapacityProvidersOutput{CapacityProviders: []types.CapacityProvider{
				provider("b", "arn:aws:autoscaling:r:1:autoScalingGroup:id:autoScalingGroupName/by/arn", "ACTIVE"), provider("c", "deleted", "INACTIVE"),
			}}, nil
		}
		return &ecs.DescribeClustersOutput{Clusters: []types.Cluster{
			{ClusterName: new("shop"), RegisteredContainerInstancesCount: 2, CapacityProviders: []string{"FARGATE_SPOT", "a", "c"}},
			{ClusterName: new("empty"), CapacityProviders: []string{"b"}},
		}}, nil
	}).Clusters(t.Context())
	check(t, err)
	equal(t, clusters, &Clusters{WithHosts: []string{"shop"}, Groups: map[string]fleet.ECSGroup{
		"by/name": {ProviderCluster: "shop", Provider: fleet.CapacityProvider{Name: "a", Drains: true}},
		"by/arn":  {ProviderCluster: "empty", Provider: fleet.CapacityProvider{Name: "b", Drains: true}},
	}})
}

func TestAHostHasJoinedOnceItIsActiveAndConnected(t *testing.T) {
	var ids []string
	for i := range 60 {
		ids = append(ids, fmt.Sprintf("i-%017d", i))
	}
	host := func(id, status string, connected bool) types.ContainerInstance {
		return types.ContainerInstance{Ec2InstanceId: &id, Status: &status, AgentConnected: connected}
	}
	listings := 0
	joined, err := stub(func(input any) (any, error) {
		if in, lists := input.(*ecs.ListContainerInstancesInput); lists {
			listings++
			equal(t, len(*in.Filter) <= 2000, true)
			return &ecs.ListContainerInstancesOutput{ContainerInstanceArns: []string{"arn"}}, nil
		}
		return &ecs.DescribeContainerInstancesOutput{ContainerInstances: []types.ContainerInstance{
			host("twice", "ACTIVE", true), host("twice", "ACTIVE", false), host("silent", "ACTIVE", false), host("trunk", "REGISTRATION_FAILED", true),
		}}, nil
	}).Hosts(t.Context(), "shop", ids)
	check(t, err)
	equal(t, joined, map[string]bool{"twice": true, "silent": false, "trunk": false})
	equal(t, listings, 2)

	joined, err = failing("ClusterNotFoundException", "Cluster not found.").Hosts(t.Context(), "gone", ids)
	check(t, err)
	equal(t, len(joined), 0)
}
