package scenarios

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/amiroll/amiroll/internal/cfn"
)

// publicTemplates holds other people's templates. They are read where they lie, and never copied.
const publicTemplates = "../../../shared/templates"

// public is a stack made from one of them.
type public struct {
	file string
	// parameters and rules are YAML. Any other parameter that has no default gets a made-up value.
	parameters, rules string
	// nested are the files of nested stacks, by the end of their URL.
	nested map[string]string
	arm    bool
	// blocked is what status must mention; without it, the stack must roll.
	blocked []string
}

var publicStacks = map[string]public{
	"load-balanced web": {file: "aws-multiaz-ssm.json", parameters: "LatestAmiId: /golden/arm", arm: true},
	"mappings":          {file: "aws-rolling-mappings.yaml", blocked: []string{"fixed-image", "AWS::SSM::Parameter::Value"}},
	"bastion":           {file: "bastion-dynamic-ref.yaml", blocked: []string{"dynamic-reference", "OSImageOverride"}},
	"bastion, driven":   {file: "bastion-dynamic-ref.yaml", rules: "alias: /golden/web, parameter: OSImageOverride"},
	"plain id":          {file: "bottlerocket-plain-id-mixed.yaml", parameters: "ImageID: ami-old", blocked: []string{"no-alias"}},
	"plain id, aliased": {file: "bottlerocket-plain-id-mixed.yaml", parameters: "ImageID: ami-old, InstanceCount: '3'", rules: "alias: /golden/web, accept: [undrained-nodes]"},
	"CI agents":         {file: "buildkite-elastic-ci.yaml", parameters: "ImageId: ami-old, MinSize: '2'", rules: "alias: /golden/web"},
	"CI agents, by key": {file: "buildkite-elastic-ci.yaml", parameters: "ImageIdParameter: /golden/web, MinSize: '2'",
		nested: map[string]string{"0.1.0.yml": "buildkite-ssm-ami-child.yaml"}},
	"CDK":                  {file: "cdk-instance-refresh-policy.json"},
	"ECS cluster":          {file: "ecs-refarch-cluster.yaml", blocked: []string{"undrained-nodes"}},
	"ECS cluster, allowed": {file: "ecs-refarch-cluster.yaml", rules: "accept: [undrained-nodes]"},
	"ECS root": {file: "ecs-refarch-root.yaml", nested: map[string]string{"ecs-cluster.yaml": "ecs-refarch-cluster.yaml"},
		rules: "accept: [undrained-nodes]", blocked: []string{"not-passed", "ECSAMI"}},
	"EKS nodes":             {file: "eks-nodegroup.yaml", blocked: []string{"undrained-nodes"}},
	"EKS nodes, allowed":    {file: "eks-nodegroup.yaml", rules: "accept: [undrained-nodes]"},
	"EKS nodes, overridden": {file: "eks-nodegroup.yaml", rules: "accept: [undrained-nodes], alias: /golden/web, parameter: NodeImageId"},
	"SAM with a hook":       {file: "sam-lifecycle-hook-linux.yaml", parameters: "AutoScalingGroupDesiredCapacity: '2'"},
}

func needPublicTemplates(t *testing.T) []os.DirEntry {
	entries, err := os.ReadDir(publicTemplates)
	if os.IsNotExist(err) {
		t.Skip("there is no folder " + publicTemplates)
	} else if err != nil {
		t.Fatal(err)
	}
	return entries
}

func readPublic(t *testing.T, file string) string {
	text, err := os.ReadFile(filepath.Join(publicTemplates, file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return slices.Compact(slices.Sorted(slices.Values(found)))
}

// standIn writes a template that can play any of a root's children: it takes all that the root passes, and gives all that it reads.
func standIn(t *testing.T, root string) string {
	text := "Resources: {Topic: {Type: AWS::SNS::Topic}}\nParameters:\n"
	for _, name := range captures(`(?m)^ {8}(\w+):`, root) {
		text += "  " + name + ": {Type: String, Default: ''}\n"
	}
	text += "Outputs:\n"
	for _, name := range captures(`\.Outputs\.(\w+)`, root) {
		text += "  " + name + ": {Value: !Ref Topic}\n"
	}
	path := filepath.Join(t.TempDir(), "child.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// deploy returns a world with the stack, and the aliases that a release moves.
func (p public) deploy(t *testing.T) (w *world, aliases []string) {
	root := readPublic(t, p.file)
	template, err := cfn.Parse([]byte(root))
	if err != nil {
		t.Fatal(err)
	}
	text := []string{web(publicTemplates + "/" + p.file), prod(p.rules), "parameters: {/cdk-bootstrap/hnb659fds/version: '21'}"}
	for _, parameter := range template.Parameters {
		if !parameter.HasDefault {
			text = append(text, fmt.Sprintf("stacks: {web: {parameters: {%s: made-up}}}", parameter.Name))
		}
	}
	everything := root
	if p.nested != nil {
		for _, key := range captures(`TemplateURL: \S+/(\S+)`, root) {
			path := standIn(t, root)
			if file, found := p.nested[key]; found {
				path, everything = publicTemplates+"/"+file, everything+readPublic(t, file)
			}
			text = append(text, fmt.Sprintf("stacks: {web: {nested: {%q: %q}}}", key, path))
		}
	}
	aliases = append(captures(`(/aws/service/[\w./-]+)`, everything), alias)
	for _, name := range aliases {
		text = append(text, fmt.Sprintf("parameters: {%q: ami-old}", name))
	}
	if p.arm {
		aliases = []string{"/golden/arm"}
	}
	return newWorld(t, append(text, "stacks: {web: {parameters: {"+p.parameters+"}}}")...), aliases
}

func (p public) images() (before, good, bad string) {
	if p.arm {
		return oldArmImage, newArmImage, badArmImage
	}
	return oldImage, newImage, badImage
}

func TestEachPublicTemplateRollsOrIsBlockedWithItsEdit(t *testing.T) {
	needPublicTemplates(t)
	each(t, publicStacks, func(t *testing.T, p public) {
		w, aliases := p.deploy(t)
		size := w.group("web").Capacity.Desired
		_, good, _ := p.images()
		for _, name := range aliases {
			w.Parameters.Set(name, good, "")
		}
		if w.runTo("00:30"); p.blocked != nil {
			w.wantPhase("web", blocked, p.blocked...)
			w.runTo("01:30")
			w.wantUntouched("web")
			return
		}
		w.wantPhase("web", waiting)
		w.runTo("02:30")
		w.wantCurrent("web", good)
		w.wantLaunched("web", size)
		want(w, "updates", w.updatesByAmiroll("web"), 1)
	})
}

func TestEachPublicTemplateThatRollsComesBackFromABadImage(t *testing.T) {
	needPublicTemplates(t)
	rolling := maps.Clone(publicStacks)
	maps.DeleteFunc(rolling, func(_ string, p public) bool { return p.blocked != nil })
	each(t, rolling, func(t *testing.T, p public) {
		w, aliases := p.deploy(t)
		before, _, bad := p.images()
		for _, name := range aliases {
			w.Parameters.Set(name, bad, "")
		}
		w.runTo("03:00")
		w.wantPhase("web", rolledBack, bad)
		w.wantOn("web", before)
	})
}

func TestNoPublicTemplateWithAGroupIsLeftOut(t *testing.T) {
	covered := map[string]bool{}
	for _, p := range publicStacks {
		covered[p.file] = true
	}
	for _, entry := range needPublicTemplates(t) {
		name := entry.Name()
		if filepath.Ext(name) != ".md" && !covered[name] && strings.Contains(readPublic(t, name), "AWS::AutoScaling::AutoScalingGroup") {
			t.Errorf("no test deploys %s", name)
		}
	}
}
