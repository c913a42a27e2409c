package stacks

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/compute"
)

// Settings are what a stack is deployed with. Its maps are replaced, never changed in place.
type Settings struct {
	// Template is empty for a nested stack whose text the scenario does not give.
	Template string
	// Parameters are as given, with defaults; Resolved holds the values of the SSM-typed ones.
	Parameters, Resolved map[string]string
	Tags                 map[string]string
	Role                 string
	Capabilities, Topics []string
	// Monitoring is how long an update waits, once its resources are deployed, before it cleans up.
	Monitoring time.Duration

	parsed *cfn.Template
	// seen are the values that resources are built from. They lag where a transform has baked in old ones.
	seen values
}

type values struct{ given, resolved map[string]string }

// of is what a Ref to the parameter gives.
func (v values) of(name string) string { return cmp.Or(v.resolved[name], v.given[name]) }

// configure parses the template, fills in and checks the parameters, and resolves the SSM-typed ones.
func (s *Service) configure(settings *Settings, given map[string]string, principal string) error {
	parsed, err := s.parse(settings.Template)
	if err != nil {
		return err
	}
	settings.parsed, settings.Parameters, settings.Resolved = parsed, map[string]string{}, map[string]string{}
	settings.seen = values{settings.Parameters, settings.Resolved}
	unknown := slices.DeleteFunc(sortedKeys(given), func(name string) bool {
		_, declared := parsed.Parameter(name)
		return declared
	})
	if len(unknown) > 0 {
		return invalid("Parameters: [%s] do not exist in the template", strings.Join(unknown, ", "))
	}
	var missing []string
	for _, p := range parsed.Parameters {
		value, isGiven := given[p.Name]
		if !isGiven && !p.HasDefault {
			missing = append(missing, p.Name)
		} else if !isGiven {
			value = p.Default
		}
		settings.Parameters[p.Name] = value
	}
	if len(missing) > 0 {
		return invalid("Parameters: [%s] must have values", strings.Join(missing, ", "))
	}
	for _, p := range parsed.Parameters {
		value := settings.Parameters[p.Name]
		if value == knownLater {
			continue
		}
		if err := checkConstraints(p, value); err != nil {
			return err
		}
		if p.FromSSM() {
			if settings.Resolved[p.Name], err = s.resolve(value, principal, settings.Role); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Service) parse(text string) (*cfn.Template, error) {
	if parsed := s.parsed[text]; parsed != nil {
		return parsed, nil
	}
	parsed, err := cfn.Parse([]byte(text))
	if err != nil {
		return nil, invalid("Template format error: %v", err)
	}
	s.parsed[text] = parsed
	return parsed, nil
}

func (s *Service) resolve(key, principal, role string) (string, error) {
	if role == "" || !s.world.Either(RoleResolvesParameters) {
		if err := s.authorize(principal, "ssm:GetParameters", compute.ParameterARN(key)); err != nil {
			return "", invalid("%s", compute.Message(err))
		}
	}
	value, ok := s.lookup(key)
	if !ok {
		return "", invalid("Unable to fetch parameters [%s] from parameter store for this account.", key)
	}
	return value, nil
}

// checkConstraints tests an SSM-typed parameter's key, not its value. Patterns that Go cannot read pass.
func checkConstraints(p cfn.Parameter, value string) error {
	items := []string{value}
	if p.IsList() && !p.FromSSM() {
		items = strings.Split(value, ",")
	}
	pattern, _ := regexp.Compile("^(?:" + cmp.Or(p.AllowedPattern, "(?s).*") + ")$")
	for _, item := range items {
		if len(items) > 1 {
			item = strings.TrimSpace(item)
		}
		_, notNumber := strconv.ParseFloat(item, 64)
		switch {
		case len(p.AllowedValues) > 0 && !slices.Contains(p.AllowedValues, item):
			return invalid("Parameter '%s' must be one of AllowedValues", p.Name)
		case pattern != nil && !pattern.MatchString(item):
			return invalid("Parameter '%s' must match pattern %s", p.Name, p.AllowedPattern)
		case p.Type == "Number" && notNumber != nil:
			return invalid("Parameter '%s' must be a number.", p.Name)
		}
	}
	return nil
}

// checkRanges tests MinValue and MaxValue of the parameters that an update changes. Those of a scenario are taken as they are.
func checkRanges(before, after Settings) error {
	for _, p := range after.parsed.Parameters {
		number, err := strconv.Atoi(after.Parameters[p.Name])
		switch {
		case err != nil || after.Parameters[p.Name] == before.Parameters[p.Name]:
		case p.MinValue != nil && number < *p.MinValue:
			return invalid("Parameter '%s' must be a number not less than %d", p.Name, *p.MinValue)
		case p.MaxValue != nil && number > *p.MaxValue:
			return invalid("Parameter '%s' must be a number not greater than %d", p.Name, *p.MaxValue)
		}
	}
	return nil
}

// nestedSettings gives a nested stack what its parent passes, with the parent's tags and role.
func (s *Service) nestedSettings(root *Stack, parent Settings, properties cfn.Value, principal string) (Settings, error) {
	settings := Settings{
		Template: nestedText(root.library, properties.Get("TemplateURL").Text),
		Tags:     merged(parent.Tags, tagsOf(properties.Get("Tags"))), Role: parent.Role, Capabilities: parent.Capabilities,
	}
	if settings.Template == "" {
		settings.parsed = &cfn.Template{}
		return settings, nil
	}
	given := map[string]string{}
	for name, value := range properties.Get("Parameters").Fields {
		if given[name] = strings.Join(texts(value), ","); !value.Known() {
			given[name] = knownLater
		}
	}
	return settings, s.configure(&settings, given, principal)
}

func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

func convert[To, From ~string](from []From) []To {
	var to []To
	for _, item := range from {
		to = append(to, To(item))
	}
	return to
}

func (settings Settings) describeParameters() []types.Parameter {
	var described []types.Parameter
	for _, p := range settings.parsed.Parameters {
		value, resolved := settings.Parameters[p.Name], settings.Resolved[p.Name]
		if p.NoEcho {
			value, resolved = "****", ""
		}
		described = append(described, types.Parameter{ParameterKey: new(p.Name), ParameterValue: &value, ResolvedValue: optional(resolved)})
	}
	return described
}

func (settings Settings) describeTags() []types.Tag {
	var described []types.Tag
	for _, key := range sortedKeys(settings.Tags) {
		described = append(described, types.Tag{Key: new(key), Value: new(settings.Tags[key])})
	}
	return described
}
