package binding

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/fleet"
)

// Analyze reads a live stack's original template. One that cannot be read gives an Analysis that says so.
func Analyze(template []byte, stack fleet.Stack) Analysis {
	parsed, err := cfn.Parse(template)
	if err != nil {
		return Analysis{Unreadable: err.Error()}
	}
	env := cfn.Env{
		StackName: stack.Name, StackID: stack.ID, Masked: true,
		Parameters: map[string]string{}, Resolved: map[string]string{},
	}
	if arn := strings.Split(stack.ID, ":"); len(arn) > 4 {
		env.Region, env.AccountID = arn[3], arn[4]
	}
	for _, parameter := range stack.Parameters {
		env.Parameters[parameter.Name] = parameter.Value
		if parameter.Resolved != "" {
			env.Resolved[parameter.Name] = parameter.Resolved
		}
	}
	return AnalyzeTemplate(parsed, env)
}

// AnalyzeTemplate is Analyze for a template that need not be deployed.
func AnalyzeTemplate(template *cfn.Template, env cfn.Env) Analysis {
	r := reader{template.Bind(env)}
	analysis := r.structure()
	analysis.Size, analysis.Transforms, analysis.Gaps = template.Size, template.Transforms, r.Gaps
	r.addSigns(&analysis)
	analysis.Inits, analysis.UnreadAttributes = r.inits(), r.unreadAttributes()
	if err := r.Err(); err != nil {
		return Analysis{Unreadable: err.Error()}
	}
	if err := cmp.Or(r.addParameters(&analysis, env), r.Err()); err != nil {
		return Analysis{Unreadable: err.Error()}
	}
	return analysis
}

// reader reads a template under one set of parameter values.
type reader struct{ *cfn.Stack }

// structure finds the sources, groups, nested stacks and outputs, and the references between them.
func (r reader) structure() Analysis {
	analysis := Analysis{Outputs: map[string]Reference{}}
	for _, resource := range r.Resources {
		switch resource.Type {
		case templateType, configurationType:
			analysis.Sources = append(analysis.Sources, Source{
				LogicalID:     resource.LogicalID,
				Line:          resource.Line,
				Configuration: resource.Type == configurationType,
				Image:         r.imageOf(resource),
				FixedName:     resource.Type == configurationType && r.fixedName(resource, "LaunchConfigurationName", r.launchData(resource, "ImageId")),
			})
		case groupType:
			analysis.Groups = append(analysis.Groups, r.group(resource))
		case stackType, applicationType:
			child := Child{LogicalID: resource.LogicalID, Passes: map[string]Reference{}}
			for name, value := range r.Eval(resource.Properties, "Parameters").Fields {
				child.Passes[name] = r.reference(value)
			}
			analysis.Children = append(analysis.Children, child)
		}
	}
	for _, output := range r.Outputs {
		analysis.Outputs[output.Name] = r.reference(r.Eval(output.Value))
	}
	return analysis
}

// launchData evaluates a property that launch templates and configurations share.
func (r reader) launchData(source cfn.Resource, property string) cfn.Value {
	if source.Type == templateType {
		return r.Eval(source.Properties, "LaunchTemplateData", property)
	}
	return r.Eval(source.Properties, property)
}

func (r reader) imageOf(source cfn.Resource) Reference {
	image := r.launchData(source, "ImageId")
	if image.Kind == cfn.Absent {
		return Reference{Via: ViaUnknown, Why: "it has no ImageId"}
	}
	return r.reference(image)
}

const launchTimePrefix = "resolve:ssm:"

var (
	dynamicReference = regexp.MustCompile(`\{\{resolve:ssm:((?:\$\{[^}]*\}|[^}])+)\}\}`)
)

func (r reader) reference(value cfn.Value) Reference {
	if slip, found := r.slip(value); found {
		return slip
	}
	text, origin := strings.TrimSpace(value.Text), value.Origin
	reference := Reference{Name: origin.Name, Attribute: origin.Attribute}
	if declared, _ := r.Template.Parameter(origin.Name); declared.NoEcho {
		text = ""
	}
	if fleet.IsImageID(text) {
		reference.Image = text
	}
	switch {
	case strings.HasPrefix(text, launchTimePrefix):
		reference.Via, reference.Key = ViaLaunchTime, strings.TrimPrefix(text, launchTimePrefix)
	case strings.HasPrefix(text, "{{resolve:"):
		reference.Via = ViaDynamic
		if found := dynamicReference.FindStringSubmatch(text); found != nil {
			reference.Key = found[1]
		}
	case origin.Kind == cfn.ToParameter:
		reference.Via = ViaParameter
	case origin.Kind == cfn.ToResource:
		reference.Via = ViaResource
	case origin.Kind == cfn.ToImport:
		return Reference{Via: ViaImport}
	case value.Kind == cfn.Unknown:
		return r.undecided(value)
	case origin.Kind == cfn.ToMapping:
		reference.Via = ViaMapping
	case len(value.Inputs) > 0:
		reference.Via, reference.Why = ViaUnknown, "it is cut from or built of "+value.Inputs[0].Name+", and not taken whole"
	default:
		reference.Via = ViaLiteral
	}
	return reference
}

// undecided traces a value whose condition or mapping keys are unknown. They do not matter
// where every outcome is fixed, or every outcome is a dynamic reference.
func (r reader) undecided(value cfn.Value) Reference {
	unknown := Reference{Via: ViaUnknown, Why: value.Why}
	outcomes, fixed := value.Possible(), Reference{Via: ViaLiteral}
	if value.Origin.Kind == cfn.ToMapping {
		outcomes = cfn.Texts(r.Template.MappingTexts(value.Origin.Name)...).Items
		fixed = Reference{Via: ViaMapping, Name: value.Origin.Name}
	} else if len(outcomes) == 1 {
		return unknown
	}
	count := map[Via]int{}
	for _, outcome := range outcomes {
		count[r.reference(outcome).Via]++
	}
	switch len(outcomes) {
	case 0:
	case count[ViaLiteral] + count[ViaMapping]:
		return fixed
	case count[ViaDynamic]:
		return Reference{Via: ViaDynamic}
	}
	return unknown
}

// textsOf gathers the keys and strings within values, with Base64 undone, to search for signs in.
func textsOf(values ...cfn.Value) string {
	var all strings.Builder
	for _, value := range values {
		value.Walk(func(part cfn.Value) {
			if decoded, err := base64.StdEncoding.DecodeString(part.Text); err == nil {
				all.Write(decoded)
			}
			all.WriteString(part.Text + "\n" + strings.Join(part.Keys(), "\n") + "\n")
		})
	}
	return all.String()
}

// floating lists the unversioned dynamic references among a resource's properties, but for the AMI's.
func floating(properties cfn.Value, imageKey string) []string {
	var keys []string
	for _, found := range dynamicReference.FindAllStringSubmatch(textsOf(properties), -1) {
		if key := found[1]; key != imageKey && !fleet.NamesVersion(key) {
			keys = append(keys, key)
		}
	}
	return sortedSet(keys)
}

func sortedSet(names []string) []string {
	slices.Sort(names)
	return slices.Compact(names)
}
