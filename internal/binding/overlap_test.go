package binding

import (
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
	"github.com/amiroll/amiroll/internal/policy"
)

func TestWhatOnlyOneInstanceCanHaveIsARiskWhereAReplacementWouldOverlap(t *testing.T) {
	const (
		attach      = "#!/bin/sh\naws --region $R ec2 attach-volume --volume-id vol-1 --instance-id $SELF || true"
		onInterface = "NetworkInterfaces: [{DeviceIndex: 0, NetworkInterfaceId: !Ref Secret}]"
	)
	updatePolicy := func(text string) []string { return []string{"@POLICY", "UpdatePolicy: {" + text + "}"} }
	for name, c := range map[string]struct {
		edits              []string
		userData, strategy string
		size               int
		maintenance        *fleet.HealthyRange
		words              []string
	}{
		"an interface":               {edits: []string{"@DATA", onInterface}, size: 1, words: []string{"a network interface", "terminate-first"}},
		"an address, on a condition": {edits: []string{"@DATA", "NetworkInterfaces: [!If [Hidden, {PrivateIpAddress: 10.0.0.4}, {}]]"}, size: 1, words: []string{"an IP address"}},
		"an interface of its own":    {edits: []string{"@DATA", "NetworkInterfaces: [{AssociatePublicIpAddress: true, PrivateIpAddress: !Ref AWS::NoValue}]"}, size: 1},
		"a volume":                   {userData: attach, size: 1, words: []string{"the user data calls ec2 attach-volume"}},
		"an Elastic IP, on Windows":  {userData: "<powershell>Register-EC2Address -InstanceId $id</powershell>", size: 1, words: []string{"associate-address"}},
		"an interface, in Python":    {userData: "#!/usr/bin/env python3\nec2.attach_network_interface(DeviceIndex=1)", size: 1, words: []string{"attach-network-interface"}},
		"a comment":                  {userData: "#!/bin/sh\n# aws ec2 attach-volume", size: 1},
		"a volume for each of three": {userData: attach, size: 3},
		"an empty group":             {edits: []string{"@DATA", onInterface}},
		"terminating first":          {userData: attach, size: 1, strategy: policy.TerminateFirst},
		"its own policy ends first":  {userData: attach, size: 1, maintenance: &fleet.HealthyRange{Max: 100}},
		"its own policy rounds up":   {userData: attach, size: 1, maintenance: &fleet.HealthyRange{Min: 90, Max: 100}, words: []string{"terminate-first"}},
		"a rolling update":           {edits: updatePolicy("AutoScalingRollingUpdate: {}"), userData: attach, size: 1},
		"one that keeps one":         {edits: updatePolicy("AutoScalingRollingUpdate: {MinInstancesInService: 1}"), userData: attach, size: 1, strategy: policy.TerminateFirst, words: []string{"Remove AutoScalingRollingUpdate"}},
		"a replacing update":         {edits: updatePolicy("AutoScalingReplacingUpdate: {WillReplace: true}"), userData: attach, size: 1, words: []string{"Remove AutoScalingReplacingUpdate"}},
		"the stack's refresh":        {edits: updatePolicy("AutoScalingInstanceRefresh: {Strategy: Rolling}"), userData: attach, size: 1, words: []string{"Remove AutoScalingInstanceRefresh"}},
		"one that ends first":        {edits: updatePolicy("AutoScalingInstanceRefresh: {Preferences: {MinHealthyPercentage: 0, MaxHealthyPercentage: 100}}"), userData: attach, size: 1},
	} {
		t.Run(name, func(t *testing.T) {
			group := live("Group", "Template")
			group.Group.Capacity.Desired, group.Group.Maintenance = c.size, c.maintenance
			group.Launches[0].Script = userdata.Script([]byte(c.userData))
			member := filled(deployed(t, "web", edit(c.edits...)), Rules{}, group).Members[0]
			code := ""
			if c.words != nil {
				code = policy.CannotOverlap
			}
			expect(t, OverlapRisks(member, policy.Refresh{Strategy: c.strategy, MinHealthy: 100, MaxHealthy: 110}), code, c.words...)
		})
	}
}
