package params

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/amiroll/amiroll/internal/sandbox/reads"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

const (
	batchSize     = 10
	standardLimit = 4096
	advancedLimit = 8192
	longestName   = 1011
	deepestPath   = 15
	// staleFor is how long after a write a stale read may still give the value before it.
	staleFor = 2 * time.Second
)

var (
	writableName = regexp.MustCompile(`^([a-zA-Z0-9_.-]+|(/[a-zA-Z0-9_.-]+)+)$`)
	readableName = regexp.MustCompile(`^[a-zA-Z0-9_./:-]+$`)
	reservedName = regexp.MustCompile(`(?i)^/?(aws|ssm)`)
)

func invalid(format string, args ...any) error {
	return sim.Refuse("ValidationException", format, args...)
}

func badName(name string) error {
	return invalid("Invalid parameter name %q. Please use correct syntax for referencing a version/label  <name>:<version/label>", name)
}

func (s *Store) read(key string) (*parameter, *types.Parameter) {
	owner, found, selector := s.find(key)
	if found == nil {
		return owner, nil
	}
	if count := len(owner.versions); selector == "" && count > 1 &&
		s.world.Now().Sub(found.written) < staleFor && s.world.Chance(s.world.StaleReads) {
		found = &owner.versions[count-2]
	}
	return owner, new(owner.describe(*found, selector))
}

// GetParameter reads one parameter.
func (s *Store) GetParameter(_ context.Context, in *ssm.GetParameterInput) (*ssm.GetParameterOutput, error) {
	name := aws.ToString(in.Name)
	if !readableName.MatchString(name) {
		return nil, badName(name)
	}
	switch owner, found := s.read(name); {
	case owner == nil:
		return nil, &types.ParameterNotFound{}
	case found == nil:
		return nil, &types.ParameterVersionNotFound{Message: new("Systems Manager could not find that version of " + owner.name)}
	default:
		return &ssm.GetParameterOutput{Parameter: found}, nil
	}
}

// GetParameters reads up to ten, alphabetically. Unknown names are listed, and are no error.
func (s *Store) GetParameters(_ context.Context, in *ssm.GetParametersInput) (*ssm.GetParametersOutput, error) {
	if len(in.Names) == 0 || len(in.Names) > batchSize {
		return nil, invalid("1 validation error detected: Value at 'names' failed to satisfy constraint: Member must have length between 1 and 10")
	}
	out := &ssm.GetParametersOutput{Parameters: []types.Parameter{}, InvalidParameters: []string{}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(in.Names))) {
		if !readableName.MatchString(name) {
			return nil, badName(name)
		}
		if _, found := s.read(name); found != nil {
			out.Parameters = append(out.Parameters, *found)
		} else {
			out.InvalidParameters = append(out.InvalidParameters, name)
		}
	}
	return out, nil
}

// GetParametersByPath lists a hierarchy, ten at a time.
func (s *Store) GetParametersByPath(_ context.Context, in *ssm.GetParametersByPathInput) (*ssm.GetParametersByPathOutput, error) {
	size := int(cmp.Or(aws.ToInt32(in.MaxResults), batchSize))
	switch {
	case !strings.HasPrefix(aws.ToString(in.Path), "/"):
		return nil, invalid(`The parameter doesn't meet the parameter name requirements. The parameter name must begin with a forward slash "/".`)
	case size < 1 || size > batchSize:
		return nil, invalid("1 validation error detected: Value at 'maxResults' failed to satisfy constraint: Member must have value between 1 and 10")
	case len(in.ParameterFilters) > 0:
		return nil, sim.Unmodelled("ParameterFilters")
	}
	prefix := strings.TrimSuffix(*in.Path, "/") + "/"
	var names []string
	for name := range s.parameters {
		if rest, under := strings.CutPrefix(name, prefix); under && (aws.ToBool(in.Recursive) || !strings.Contains(rest, "/")) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	page, next, err := reads.Listing[string]{Items: names, Token: in.NextToken, Size: size, EmptyPages: true}.PageByPosition(s.world)
	if err != nil {
		return nil, &types.InvalidNextToken{Message: new("The specified token isn't valid.")}
	}
	out := &ssm.GetParametersByPathOutput{NextToken: next, Parameters: []types.Parameter{}}
	for _, name := range page {
		_, found := s.read(name)
		out.Parameters = append(out.Parameters, *found)
	}
	return out, nil
}

// PutParameter writes a value. One of type aws:ec2:image lands later, and silently never if the image does not exist.
func (s *Store) PutParameter(ctx context.Context, in *ssm.PutParameterInput) (*ssm.PutParameterOutput, error) {
	name, value, principal := aws.ToString(in.Name), aws.ToString(in.Value), sim.Principal(ctx)
	existing := s.parameters[name]
	if err := cmp.Or(checkPut(in, existing), checkTier(in.Tier, existing)); err != nil {
		return nil, err
	}
	out := &ssm.PutParameterOutput{Version: existing.latest().number + 1, Tier: cmp.Or(in.Tier, types.ParameterTierStandard)}
	dataType := aws.ToString(in.DataType)
	if dataType == "" && existing != nil {
		dataType = existing.dataType
	}
	write := func() {
		if s.write(principal, name, value, dataType, in.Type); in.Tier == types.ParameterTierAdvanced {
			s.MakeAdvanced(name)
		}
	}
	if dataType != ImageType {
		write()
		return out, nil
	}
	allowed := s.world.Authorize == nil || s.world.Authorize(principal, "ec2:DescribeImages", "*") == nil
	s.world.After(s.world.Latency("image-validation", 3*time.Second), func() {
		if allowed && s.ImageExists(value) {
			write()
		}
	})
	return out, nil
}

func checkPut(in *ssm.PutParameterInput, existing *parameter) error {
	name, value := aws.ToString(in.Name), aws.ToString(in.Value)
	limit := standardLimit
	if in.Tier == types.ParameterTierAdvanced || in.Tier == types.ParameterTierIntelligentTiering {
		limit = advancedLimit
	}
	switch {
	case !writableName.MatchString(name) || len(ownARN)+len(name) > longestName:
		return invalid("Parameter name: if formed as a path, it can consist of sub-paths divided by slash symbol; " +
			"each sub-path can be formed as a mix of letters, numbers and the following 3 symbols .-_")
	case reservedName.MatchString(name):
		return sim.Refuse("AccessDeniedException", "No access to reserved parameter name: %s.", name)
	case strings.Count(name, "/") > deepestPath:
		return &types.HierarchyLevelLimitExceededException{Message: new("A hierarchy can have a maximum of 15 levels.")}
	case value == "" || len(value) > limit:
		return invalid("A parameter value in this tier must have between 1 and %d characters.", limit)
	case aws.ToBool(in.Overwrite) && len(in.Tags) > 0:
		return invalid("Invalid request: tags and overwrite can't be used together.")
	case existing == nil && in.Type == "":
		return invalid("A parameter type is required when you create a parameter.")
	case existing != nil && !aws.ToBool(in.Overwrite):
		return &types.ParameterAlreadyExists{
			Message: new("The parameter already exists. To overwrite this value, set the overwrite option in the request to true."),
		}
	}
	return nil
}

// DeleteParameter removes a parameter.
func (s *Store) DeleteParameter(_ context.Context, in *ssm.DeleteParameterInput) (*ssm.DeleteParameterOutput, error) {
	if !s.Delete(aws.ToString(in.Name)) {
		return nil, &types.ParameterNotFound{}
	}
	return &ssm.DeleteParameterOutput{}, nil
}
