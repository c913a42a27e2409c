//go:build integration

package deploy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/sandbox/account"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
	"github.com/amiroll/amiroll/internal/sandbox/iam"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const stackTag = "aws:cloudformation:stack-name"

func onGroup(action string, tags map[string]string) iam.Request {
	return withTags(newRequest(action, sim.ARN("autoscaling", "autoScalingGroup:1234:autoScalingGroupName/some-group")), tags)
}

func throughCloudFormation(request iam.Request) iam.Request {
	request.Context["aws:CalledViaFirst"] = []string{"cloudformation.amazonaws.com"}
	return request
}

func expectAllowed(t *testing.T, policy iam.Policy, request iam.Request, want bool) {
	t.Helper()
	if policy.Allows(request) != want {
		t.Errorf("%+v is allowed: %t", request, !want)
	}
}

func testLookAlikeStacks(t *testing.T, given roles) {
	for stack, reached := range map[string]bool{
		"web": true, "web-Child-1A2B3C4D5E6F7": true, "web-child-A2B3C4D5E6F": true, "web-A-1A2B3C4D5E6F-B-9Z8Y7X6W5V4U": true,

		"web-staging-eu-central-1": false, "web-staging-ap-southeast-2-b": false, "web-staging-environment": false,
		"web-1A2B3C4D5E6F7": false, "web-prod-2027-01-04-0900": false, "webshop-Child-1A2B3C4D5E6F7": false,

		// IAM cannot tell this nested stack of web-staging from one of web.
		"web-staging-Child-1A2B3C4D5E6F7": true,
	} {
		expectAllowed(t, given.policies[account.Roller], onGroup("autoscaling:StartInstanceRefresh", map[string]string{stackTag: stack}), reached)
	}
}

// Every action that takes a group is tried, so that one which AWS adds under a wildcard is too.
func testGrantsThroughCloudFormation(t *testing.T, rolesFor rolesByInstall) {
	own := "CancelInstanceRefresh PutLifecycleHook StartInstanceRefresh TerminateInstanceInAutoScalingGroup UpdateAutoScalingGroup"
	needed := own + " AttachLoadBalancerTargetGroups AttachLoadBalancers AttachTrafficSources DeleteAutoScalingGroup DeletePolicy DeleteScheduledAction DeleteWarmPool" +
		" EnableMetricsCollection PutNotificationConfiguration PutScalingPolicy PutScheduledUpdateGroupAction PutWarmPool ResumeProcesses SetDesiredCapacity SuspendProcesses"
	among := func(names, action string) bool {
		return strings.Contains(" "+names+" ", " "+strings.TrimPrefix(action, "autoscaling:")+" ")
	}
	for install, selected := range map[string]map[string]string{"by-name": {stackTag: "web"}, "by-tag": {"team": "shop"}} {
		roller := rolesFor(t, install).policies[account.Roller]
		for _, a := range newReference(t).matching("autoscaling:*") {
			if !a.takes(onGroup("", nil).Resource) {
				continue
			}
			expectAllowed(t, roller, onGroup(a.name, selected), among(own+" DeleteLifecycleHook", a.name))
			expectAllowed(t, roller, throughCloudFormation(onGroup(a.name, map[string]string{stackTag: "other", "team": "other"})),
				among("CreateAutoScalingGroup CreateOrUpdateTags DeleteLifecycleHook", a.name))
			if among(needed, a.name) {
				expectAllowed(t, roller, throughCloudFormation(onGroup(a.name, selected)), true)
			}
		}
	}
	withRoles := rolesFor(t, "small").policies[account.Roller]
	expectAllowed(t, withRoles, throughCloudFormation(onGroup("autoscaling:PutScalingPolicy", map[string]string{stackTag: "web"})), false)

	roller := rolesFor(t, "everything").policies[account.Roller]
	for _, c := range []struct {
		action, resource string
		allowed          bool
	}{
		{"s3:GetObject", "arn:aws:s3:::artifacts/templates/child.yaml", true},
		{"s3:GetObject", "arn:aws:s3:::cdk-abc-assets-1/0f.json", true},
		{"s3:GetObject", "arn:aws:s3:::artifacts/templates-private/child.yaml", false},
		{"s3:GetObject", "arn:aws:s3:::payroll/2027.json", false},
		{"iam:PassRole", compute.IAMARN("role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling_web"), true},
		{"iam:PassRole", compute.IAMARN("role/aws-service-role/ecs.amazonaws.com/AWSServiceRoleForECS"), false},
		{"cloudwatch:TagResource", sim.ARN("cloudwatch", "alarm:web"), true},
		{"vpc-lattice:RegisterTargets", sim.ARN("vpc-lattice", "targetgroup/tg-1"), true},
	} {
		expectAllowed(t, roller, throughCloudFormation(newRequest(c.action, c.resource)), c.allowed)
		expectAllowed(t, roller, newRequest(c.action, c.resource), false)
	}
	elsewhere := throughCloudFormation(newRequest("cloudwatch:PutMetricAlarm", "arn:aws:cloudwatch:eu-west-1:123456789012:alarm:web"))
	elsewhere.Context["aws:RequestedRegion"] = []string{"eu-west-1"}
	expectAllowed(t, roller, elsewhere, false)
	expectAllowed(t, rolesFor(t, "by-name").policies[account.Roller], throughCloudFormation(newRequest("s3:GetObject", "arn:aws:s3:::any/child.yaml")), true)
	for _, resource := range []string{sim.ARN("license-manager", "license-configuration:lic-1"), sim.ARN("resource-groups", "group/hosts")} {
		expectAllowed(t, roller, newRequest("ec2:RunInstances", resource), true)
	}
}

func testLongLists(t *testing.T, given roles) {
	roller, gate := given.policies[account.Roller], given.policies[account.Gate]
	for _, role := range manyRoles() {
		expectAllowed(t, roller, forwardedRequest("iam:PassRole", role), true)
	}
	expectAllowed(t, roller, forwardedRequest("iam:PassRole", compute.IAMARN("role/"+longPath+"admin")), false)
	for n := range manyPolicies + 1 {
		expectAllowed(t, roller, newRequest("ssm:PutParameter", compute.ParameterARN(fmt.Sprint("/proved/", n))), n < manyPolicies)
		expectAllowed(t, gate, newRequest("ssm:SendCommand", sim.ARN("ssm", fmt.Sprint("document/amiroll-probe-team-", n))), n < manyPolicies)
	}
	for function, documents := range given.documents {
		for place, document := range documents {
			if limit := []int{10240, 6144}[min(place, 1)]; len(document) > limit {
				t.Errorf("a policy of %s has %d characters, where IAM takes %d", function, len(document), limit)
			}
		}
		t.Logf("%s has %d characters inline, and %d managed policies", function, len(documents[0]), len(documents)-1)
	}
}

func testKeyUse(t *testing.T, given roles) {
	for _, function := range functionNames {
		for service, allowed := range map[string]bool{"logs": true, "sqs": true, "dynamodb": true, "s3": false} {
			request := newRequest("kms:GenerateDataKey", keyARN)
			request.Context["kms:ViaService"] = []string{service + "." + sim.Region + ".amazonaws.com"}
			expectAllowed(t, given.policies[function], request, allowed)
		}
	}
}
