package binding

import (
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/fleet"
)

const withInit = `Handle:
    Type: AWS::CloudFormation::WaitConditionHandle
    Metadata:
      AWS::CloudFormation::Init:
        configSets:
          default: [files]
          await: [files, !If [Hidden, poll, !Ref AWS::NoValue]]
          all: [{ConfigSet: await}, protect]
          lenient: [ignored]
          windows: [cmdlet]
        files:
          files:
            /opt/keep: {content: !Sub "aws autoscaling enter-standby --auto-scaling-group-name ${Group} # ${Image} ${Plain}"}
            /etc/cfn/hooks.d/reload.conf: {content: "[hook]\naction=/opt/aws/bin/cfn-init -r Handle -c all"}
        poll:
          commands:
            a:
              command: !Join ["", ["until aws --region ", !Ref AWS::Region, " elb describe-instance-health --load-balancer-name ",
                !ImportValue "net:balancer", " --instances ", !GetAtt Other.Outputs.Id, "; do sleep 1; done"]]
        protect: {commands: {a: {command: [bash, /opt/keep]}}}
        ignored: {commands: {a: {command: /opt/keep, ignoreErrors: true}}}
        cmdlet: {commands: {a: {command: 'powershell.exe -Command "Set-ASInstanceProtection -InstanceId $id"'}}}`

func bootOf(root *Family, group Live, script string) fleet.BootScripts {
	group.Launches[0].Script = userdata.Script([]byte("#!/bin/sh\n" + script))
	return filled(root, Rules{}, group).Members[0].Boot
}

func needsOf(boot fleet.BootScripts) string {
	var needs []string
	for _, call := range boot.Calls {
		needs = append(needs, string(call.Need))
	}
	return strings.Join(needs, " ")
}

func TestOnlyTheInitThatTheBootRunsCounts(t *testing.T) {
	root := deployed(t, "web", edit("@RESOURCE", withInit))
	for script, want := range map[string]string{
		"true":                               "",
		"cfn-init -s web -r Handle":          "",
		"cfn-init -s web -r Template -c all": "",
		"cfn-init -s web -r Handle -c default,lenient":    "",
		"cfn-init -s web -r Handle -c protect &":          "",
		"cfn-init -s web -r Handle\n/opt/keep":            "no-hook",
		"cfn-init -s web -r Handle -c windows":            "no-hook",
		"cfn-init --resource=Handle --configsets=await":   "in-service",
		"cfn-init -s $STACK -r Handle -c $SETS":           "no-hook in-service no-hook",
		"cfn-signal -e 0\ncfn-init -r Handle -c all -v\n": "in-service no-hook stack-operation",
	} {
		if got := needsOf(bootOf(root, live("Group", "Template"), script)); got != want {
			t.Errorf("%q: %q, want %q", script, got, want)
		}
	}
}

func TestAnInitIsFoundInTheStackThatCfnInitNames(t *testing.T) {
	root := deployed(t, "web", edit())
	root.Children = map[string]*Family{"Child": deployed(t, "web-child", edit("@RESOURCE", withInit))}
	want := fleet.BootCall{Need: fleet.NeedsService, Name: "elb describe-instance-health", Where: "the AWS::CloudFormation::Init of Child/Handle"}
	for _, c := range []struct{ prefix, stack string }{{"", root.Children["Child"].Stack.ID}, {"", "web-child"}, {"Child/", "$STACK"}} {
		boot := bootOf(root, live(c.prefix+"Group", c.prefix+"Template"), "cfn-init -r Handle -c await --stack "+c.stack)
		if got, _ := boot.RulesOutHook(); got != want {
			t.Errorf("%v: %+v", c, boot)
		}
	}
}

func TestTheDigestFollowsTheInitThatRunsAndNotTheAMI(t *testing.T) {
	digest := func(init string, parameters ...fleet.StackParameter) string {
		return bootOf(deployed(t, "web", edit("@RESOURCE", init), parameters...), live("Group", "Template"), "cfn-init -r Handle").Digest
	}
	before := digest(withInit)
	if digest(withInit, ssm("Image", alias, imageB)) != before || digest(strings.Replace(withInit, "sleep 1", "sleep 2", 1)) != before {
		t.Error("it changed with the AMI, or with a config that is not run")
	}
	if digest(withInit, plain("Plain", "x")) == before || digest(strings.Replace(withInit, "[hook]", "[other]", 1)) == before {
		t.Error("it did not change with the Init")
	}
}

// The target state is InService from the launch on, unless the instance is bound for a warm pool.
func TestAWaitForTheTargetStateRulesOutAHookOnlyWithAWarmPool(t *testing.T) {
	const script = "until curl $METADATA/autoscaling/target-lifecycle-state | grep InService; do sleep 5; done"
	root, group := deployed(t, "web", edit()), live("Group", "Template")
	for _, group.Group.HasWarmPool = range []bool{false, true} {
		if _, ruledOut := bootOf(root, group, script).RulesOutHook(); ruledOut != group.Group.HasWarmPool {
			t.Errorf("with a warm pool %v, ruled out %v", group.Group.HasWarmPool, ruledOut)
		}
	}
}
