package chaos

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
)

// bootCall is a need, and the trait that makes a boot's script show it.
type bootCall struct{ need, trait, command string }

// bootCalls are in the order in which a script makes them.
var bootCalls = []bootCall{
	{"no-hook", "protect", `aws autoscaling set-instance-protection --auto-scaling-group-name "$GROUP" --instance-ids "$SELF" --protected-from-scale-in`},
	{"in-service", "waiter", `aws elbv2 wait target-in-service --target-group-arn "$TARGETS" --targets "Id=$SELF"`},
	{"in-service", "poll", `until aws elb describe-instance-health --load-balancer-name shop --instances "$SELF" | grep -q InService; do sleep 10; done`},
	{"stack-operation", "cfnsignal", `/opt/aws/bin/cfn-signal --exit-code 0 --stack "$STACK" --resource Group`},
	{"alone", "volume", `aws ec2 attach-volume --volume-id vol-0123456789abcdef0 --instance-id "$SELF" --device /dev/sdf`},
}

// wrappings are the traits that give a launch template user data. Only a stack can use the last.
var wrappings = []string{"script", "cloudconfig", "mime", "gzip", "init"}

// commands are those of the boot. The trait opaque runs a script in the image, where needs can hide.
func (t traits) commands() []string {
	commands := []string{"systemctl start shop"}
	if t.has("opaque") {
		commands = append(commands, "/opt/shop/bin/join")
	}
	for _, call := range bootCalls {
		if t.has(call.trait) {
			commands = append(commands, call.command)
		}
	}
	return commands
}

func shellScript(commands ...string) string {
	return "#!/bin/bash\nset -e\n" + strings.Join(commands, "\n") + "\n"
}

// userData is that of the launch template with this logical id; empty unless a trait names a wrapping.
func (t traits) userData(logicalID string) string {
	script := shellScript(t.commands()...)
	switch {
	case t.has("script"):
		return script
	case t.has("cloudconfig"):
		return "#cloud-config\nruncmd: " + string(inline(t.commands())) + "\n"
	case t.has("mime"):
		return "Content-Type: multipart/mixed; boundary=\"PART\"\nMIME-Version: 1.0\n\n" +
			"--PART\nContent-Type: text/cloud-config\n\n#cloud-config\npackages: [jq]\n" +
			"--PART\nContent-Type: text/x-shellscript\n\n" + script + "--PART--\n"
	case t.has("gzip"):
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = writer.Write([]byte(script)) // a buffer takes everything
		_ = writer.Close()
		return packed.String()
	case t.has("init"):
		return shellScript(`/opt/aws/bin/cfn-init --stack "$STACK" --resource ` + logicalID)
	}
	return ""
}

// addScripts gives a launch template or configuration its user data and cfn-init's commands, if it has any.
func (t traits) addScripts(logicalID string, resource, launchData object) {
	if userData := t.userData(logicalID); userData != "" {
		launchData["UserData"] = base64.StdEncoding.EncodeToString([]byte(userData))
	}
	if t.has("init") {
		commands := object{}
		for i, command := range t.commands() {
			commands[string(rune('a'+i))] = object{"command": command}
		}
		resource["Metadata"] = object{"AWS::CloudFormation::Init": object{"config": object{"commands": commands}}}
	}
}
