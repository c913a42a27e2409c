package offline

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/amiroll/amiroll/internal/binding"
	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/cli/term"
	"github.com/amiroll/amiroll/internal/fleet"
)

var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+$`)

type inspectFlags struct {
	parameters, nested []string
	region, drive      string
	serviceRole        bool
}

func inspectCommand(env *term.Env) *cobra.Command {
	var flags inspectFlags
	command := &cobra.Command{
		Use:   "inspect TEMPLATE",
		Short: "Show how amiroll would move the AMI in a CloudFormation template",
		Long: `For each Auto Scaling group in a template, show where its AMI comes from, who replaces its
instances, whether the gate holds or watches its launches, what would block or endanger a rollout,
and the edits that would make it safer. The user data is checked as by lint.

The verdict holds at every size that the groups may have. It is ready, setting (it rolls under the
policy settings that are shown) or edit.

TEMPLATE is JSON or YAML, or - for standard input. A parameter needs a value only if the AMI depends on it.`,
		Example: `  # With the template's defaults
  amiroll inspect web.yaml

  # As deployed, for a script
  amiroll inspect nodes.yaml --parameter MinSize=3 --region eu-west-1 --output json

  # As a policy with "parameter: ImageOverride" would see it
  amiroll inspect nodes.yaml --policy-parameter ImageOverride

  # Through a nested stack
  amiroll inspect root.yaml --nested Cluster=cluster.yaml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return term.BadInput("inspect takes one template, as in: amiroll inspect web.yaml")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return flags.run(env, args[0]) },
	}
	command.Flags().StringArrayVar(&flags.parameters, "parameter", nil, "a parameter's value, as `NAME=VALUE`; may be repeated")
	command.Flags().StringArrayVar(&flags.nested, "nested", nil, "a nested stack's template, as `LOGICAL-ID=FILE` (Outer/Inner for a deeper one); may be repeated")
	command.Flags().StringVar(&flags.region, "region", "us-east-1", "the `region` for mappings and conditions")
	command.Flags().StringVar(&flags.drive, "policy-parameter", "", "the `name` that the policy gives as its parameter")
	command.Flags().BoolVar(&flags.serviceRole, "service-role", false, "the stack has a service role, so its updates do not use the roller's permissions")
	return command
}

func (f inspectFlags) run(env *term.Env, path string) error {
	if !regionName.MatchString(f.region) {
		return term.BadInput("--region %q is not a region: write it like eu-west-1", f.region)
	}
	values, err := assignments("--parameter", f.parameters)
	if err != nil {
		return err
	}
	files, err := assignments("--nested", f.nested)
	if err != nil {
		return err
	}
	loader := &templateLoader{env: env, unread: files, userData: templateUserData{}}
	root, err := loader.load(path, "", cfn.Env{Region: f.region, Parameters: values})
	if err != nil {
		return err
	}
	if left := slices.Sorted(maps.Keys(loader.unread)); len(left) > 0 {
		return term.BadInput("--nested %s: there is no such nested stack, or its condition is false; give the logical id of an AWS::CloudFormation::Stack", left[0])
	}
	if f.serviceRole {
		root.Stack.Role = "given"
	}
	report := inspect(root, f.drive, loader.userData, loader.found)
	if env.Format == term.JSON {
		return env.PrintJSON(report)
	}
	return printInspection(env, report)
}

func assignments(flag string, pairs []string) (map[string]string, error) {
	values := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !found || name == "" {
			return nil, term.BadInput("%s %q is not of the form NAME=VALUE", flag, pair)
		}
		values[name] = value
	}
	return values, nil
}

// templateLoader reads a template and the nested ones that were given.
type templateLoader struct {
	env *term.Env
	// unread are the files of nested stacks not met yet, by path from the root.
	unread   map[string]string
	userData templateUserData
	// found is what only the files show.
	found binding.Findings
}

func (l *templateLoader) load(file, prefix string, env cfn.Env) (*binding.Family, error) {
	// Twice the limit, and a byte order mark, leaves room for UTF-16.
	text, err := l.env.ReadFile(file, 2*cfn.MaxBytes+2)
	if err != nil {
		return nil, err
	}
	template, err := cfn.Parse(text)
	if err != nil {
		return nil, term.BadInput("%s: %w", file, err)
	}
	if err := checkValues(file, template, env.Parameters); err != nil {
		return nil, err
	}
	// The roller reads a NoEcho parameter as a mask, whatever its value.
	masked := env
	masked.Masked = true
	binding.ReviewText(template, env, prefix == "", &l.found)
	family := &binding.Family{
		Stack:    fleet.Stack{ID: prefix, Name: file},
		Analysis: binding.AnalyzeTemplate(template, masked),
		Children: map[string]*binding.Family{},
	}
	if family.Analysis.Unreadable != "" {
		return nil, term.BadInput("%s: %s", file, family.Analysis.Unreadable)
	}
	for logicalID, sketches := range binding.UserData(template, env) {
		l.userData[prefix+logicalID] = sketches
	}
	for _, declared := range template.Parameters {
		value, given := env.Parameters[declared.Name]
		if !given && !env.Pending[declared.Name] {
			value = declared.Default
		}
		family.Stack.Parameters = append(family.Stack.Parameters, fleet.StackParameter{Name: declared.Name, Value: value})
	}
	for _, child := range family.Analysis.Children {
		path := prefix + child.LogicalID
		if childFile, given := l.unread[path]; given {
			delete(l.unread, path)
			if family.Children[child.LogicalID], err = l.load(childFile, path+"/", passedEnv(template, env, child.LogicalID)); err != nil {
				return nil, err
			}
		}
	}
	return family, nil
}

// checkValues refuses what CloudFormation would, since a mistyped name would quietly leave the default in force.
func checkValues(file string, template *cfn.Template, values map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		declared, ok := template.Parameter(name)
		if ok {
			allowed := func(value string) bool { return strings.EqualFold(value, values[name]) }
			if declared.AllowedValues != nil && declared.Type == "String" && !slices.ContainsFunc(declared.AllowedValues, allowed) {
				return term.BadInput("%s: line %d: parameter %s must be one of %s", file, declared.Line, name, strings.Join(declared.AllowedValues, ", "))
			}
			continue
		}
		for _, other := range template.Parameters {
			if strings.EqualFold(other.Name, name) {
				return term.BadInput("%s has no parameter %s: did you mean %s?", file, name, other.Name)
			}
		}
		return term.BadInput("%s has no parameter %s: check the name against its Parameters section", file, name)
	}
	return nil
}

// passedEnv is what a parent gives its nested stack.
func passedEnv(parent *cfn.Template, env cfn.Env, logicalID string) cfn.Env {
	stack := parent.Bind(env)
	resource, _ := stack.Resource(logicalID)
	passed := cfn.Env{Region: env.Region, Parameters: map[string]string{}, Pending: map[string]bool{}}
	for name, value := range stack.Eval(resource.Properties, "Parameters").Fields {
		if value.Kind == cfn.String {
			passed.Parameters[name] = value.Text
		} else {
			passed.Pending[name] = true
		}
	}
	return passed
}
