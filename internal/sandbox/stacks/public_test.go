package stacks_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/expect"
	"github.com/amiroll/amiroll/internal/sandbox/stacks"
)

const publicTemplates = "../../../../shared/templates"

func TestPublicTemplatesDeployAndTakeANewImage(t *testing.T) {
	if _, err := os.Stat(publicTemplates); err != nil {
		t.Skip("the public templates are not beside this checkout")
	}
	read := func(name string) string {
		return string(expect.Must(os.ReadFile(filepath.Join(publicTemplates, name))))
	}
	library := map[string]string{"ecs-cluster.yaml": read("ecs-refarch-cluster.yaml"), "0.1.0.yml": read("buildkite-ssm-ami-child.yaml")}
	for _, c := range []struct {
		file string
		// byID is the parameter that takes the image's id, where no alias carries it.
		byID       string
		parameters map[string]string
		stays      bool
	}{
		{file: "aws-multiaz-ssm.json", parameters: map[string]string{"InstanceType": "t3.small"}},
		{file: "aws-rolling-mappings.yaml", stays: true},
		{file: "bastion-dynamic-ref.yaml", stays: true},
		{file: "bastion-dynamic-ref.yaml", byID: "OSImageOverride"},
		{file: "bottlerocket-plain-id-mixed.yaml", byID: "ImageID"},
		{file: "buildkite-elastic-ci.yaml", byID: "ImageId", parameters: map[string]string{"MinSize": "2"}},
		{file: "buildkite-elastic-ci.yaml", parameters: map[string]string{"MinSize": "2", "ImageIdParameter": alias}},
		{file: "cdk-instance-refresh-policy.json"},
		{file: "ecs-refarch-cluster.yaml"},
		{file: "ecs-refarch-root.yaml"},
		{file: "eks-nodegroup.yaml"},
		{file: "sam-lifecycle-hook-linux.yaml", parameters: map[string]string{"AutoScalingGroupDesiredCapacity": "2"}},
	} {
		t.Run(c.file+" "+c.byID, func(t *testing.T) {
			a, text := emptyAccount(t), read(c.file)
			a.cloud.DefaultImages, a.anyParameter = true, imageA
			given := required(expect.Must(cfn.Parse([]byte(text))), c.parameters)
			change := stacks.Change{}
			if c.byID != "" {
				given[c.byID], change.Parameters = imageA, map[string]string{c.byID: imageB}
			}
			a.seed(stacks.Spec{Template: text, Parameters: given, Templates: library})
			want := a.tally().LaunchImage
			a.Same([]bool{want != "", a.tally().MinInService > 0}, []bool{true, true})
			if a.anyParameter = imageB; !c.stays {
				want = imageB
			}
			a.OK(a.Apply("web", change))
			a.run(6 * time.Hour)
			a.Same([]any{a.tally().LaunchImage, a.Stack("web").Busy(), strings.Contains(a.status(), "ROLLBACK")}, []any{want, false, false})
		})
	}
}

// required makes up a value for each parameter that has no default.
func required(template *cfn.Template, chosen map[string]string) map[string]string {
	given := map[string]string{}
	for _, p := range template.Parameters {
		switch {
		case chosen[p.Name] != "":
			given[p.Name] = chosen[p.Name]
		case p.HasDefault:
		case len(p.AllowedValues) > 0:
			given[p.Name] = p.AllowedValues[0]
		case p.Type == "Number":
			given[p.Name] = "2"
		case strings.Contains(p.Name, "CIDR"):
			given[p.Name] = "10.0.0.0/16"
		case strings.Contains(p.Name, "EMail"):
			given[p.Name] = "ops@example.com"
		default:
			given[p.Name] = "example"
		}
	}
	return given
}
