package stacks

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/sandbox/sim"
)

// request is what UpdateStack and CreateChangeSet have in common.
type request struct {
	body, url, role *string
	usePrevious     *bool
	parameters      []types.Parameter
	tags            []types.Tag
	capabilities    []types.Capability
	topics          []string
	rollback        *types.RollbackConfiguration
}

// settingsFor applies a request to the stack's settings. What it leaves out is kept, except parameters and capabilities.
func (st *Stack) settingsFor(r request, principal string) (Settings, error) {
	s, next, reused := st.service, st.Settings, aws.ToBool(r.usePrevious)
	switch {
	case r.url != nil:
		return next, sim.Unmodelled("TemplateURL in a request")
	case reused == (r.body != nil):
		return next, invalid("Specify exactly one of TemplateBody, TemplateURL and UsePreviousTemplate.")
	case !reused && len(*r.body) > cfn.MaxInlineBytes:
		return next, invalid("1 validation error detected: Value at 'templateBody' failed to satisfy constraint: Member must have length less than or equal to %d", cfn.MaxInlineBytes)
	case !reused:
		next.Template = *r.body
	}
	if r.role != nil {
		if err := s.authorize(principal, "iam:PassRole", *r.role); err != nil {
			return next, err
		}
		next.Role = *r.role
	}
	if r.tags != nil {
		next.Tags = map[string]string{}
		for _, tag := range r.tags {
			next.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
		}
	}
	if r.topics != nil {
		next.Topics = slices.Clone(r.topics)
	}
	next.Capabilities = convert[string](r.capabilities)
	if r.rollback != nil {
		minutes := aws.ToInt32(r.rollback.MonitoringTimeInMinutes)
		if r.rollback.RollbackTriggers != nil {
			return next, sim.Unmodelled("RollbackTriggers")
		} else if minutes < 0 || minutes > 180 {
			return next, invalid("1 validation error detected: Value '%d' at 'rollbackConfiguration.monitoringTimeInMinutes' failed to satisfy constraint: Member must have value from 0 to 180", minutes)
		}
		next.Monitoring = time.Duration(minutes) * time.Minute
	} else {
		next.Monitoring = st.keptMonitoring()
	}
	given, err := st.givenBy(r.parameters)
	if err == nil {
		err = s.configure(&next, given, principal)
	}
	if err == nil {
		err = checkRanges(st.Settings, next)
	}
	if err == nil && reused && st.bakesValuesIn() {
		next.seen = st.seen
	}
	return next, err
}

// keptMonitoring is the monitoring time of an update that states none.
func (st *Stack) keptMonitoring() time.Duration {
	if st.Monitoring > 0 && st.service.world.Either(MonitoringTimeIsKept) {
		return st.Monitoring
	}
	return 0
}

// bakesValuesIn reports whether the processed template, which UsePreviousTemplate reuses, holds parameters' values.
func (st *Stack) bakesValuesIn() bool {
	return st.parsed.HasTransform(cfn.LanguageExtensions) ||
		st.parsed.HasTransform(cfn.Serverless) && st.service.world.Readings[SAMMissesValues]
}

func (st *Stack) givenBy(parameters []types.Parameter) (map[string]string, error) {
	given := map[string]string{}
	for _, p := range parameters {
		name := aws.ToString(p.ParameterKey)
		previous, had := st.Parameters[name]
		switch {
		case !aws.ToBool(p.UsePreviousValue):
			given[name] = aws.ToString(p.ParameterValue)
		case aws.ToString(p.ParameterValue) != "":
			return nil, invalid("Invalid input for parameter key %s. Cannot specify usePreviousValue as true and non empty value for a parameter", name)
		case !had:
			return nil, invalid("Invalid input for parameter key %s. Cannot specify usePreviousValue as true for a parameter key not in the previous template", name)
		default:
			given[name] = previous
		}
	}
	return given, nil
}
