package recordings

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

const mask = "****"

type object = map[string]any

// sketch is the least template that a recording without one allows.
type sketch struct{ Parameters, Resources map[string]object }

func newSketch(parameters []types.Parameter) sketch {
	s := sketch{map[string]object{}, map[string]object{}}
	s.declare("Unchanged", "AWS::CloudFormation::WaitConditionHandle")
	for _, p := range parameters {
		kind := "String"
		if p.ResolvedValue != nil {
			kind = "AWS::SSM::Parameter::Value<String>"
		}
		s.Parameters[aws.ToString(p.ParameterKey)] = object{"Type": kind, "NoEcho": aws.ToString(p.ParameterValue) == mask}
	}
	return s
}

func (s sketch) text() string { return string(encode(s)) }

func (s sketch) declare(logicalID, kind string) {
	s.Resources[logicalID] = object{"Type": kind, "Properties": object{}, "Metadata": object{}}
}

// put adds a value to the list that stands for a property or the metadata.
func (s sketch) put(logicalID string, target *types.ResourceTargetDefinition, value any) {
	holder, name := s.Resources[logicalID]["Properties"].(object), aws.ToString(target.Name)
	if target.Attribute == types.ResourceAttributeMetadata {
		holder, name = s.Resources[logicalID]["Metadata"].(object), "Note"
	}
	values, _ := holder[name].([]any)
	holder[name] = append(values, value)
}

// sketchChanges writes the templates before and after. Of a detail it takes only which property uses what:
// how that is evaluated, what else is listed with it, and what is replaced are left for the sandbox to say.
func sketchChanges(was, now []types.Parameter, changes []types.Change) (before, after sketch) {
	before, after = newSketch(was), newSketch(now)
	for _, change := range changes {
		c := change.ResourceChange
		if c == nil {
			continue
		}
		id := aws.ToString(c.LogicalResourceId)
		if c.Action != types.ChangeActionAdd {
			before.declare(id, aws.ToString(c.ResourceType))
		}
		if c.Action != types.ChangeActionRemove {
			after.declare(id, aws.ToString(c.ResourceType))
		}
		for _, detail := range c.Details {
			if old, next := sketchCause(detail, before, resolvedAnew(was, now)); old != nil && c.Action == types.ChangeActionModify {
				before.put(id, detail.Target, old)
				after.put(id, detail.Target, next)
			}
		}
	}
	return before, after
}

func sketchCause(detail types.ResourceChangeDetail, before sketch, resolvedAnew string) (old, next any) {
	cause := aws.ToString(detail.CausingEntity)
	switch {
	case detail.ChangeSource == types.ChangeSourceResourceAttribute:
		attribute := object{"Fn::GetAtt": strings.SplitN(cause, ".", 2)}
		return attribute, attribute
	case detail.ChangeSource == types.ChangeSourceParameterReference && before.Parameters[cause] == nil:
		return "old", object{"Ref": cause}
	case cause != "":
		return object{"Ref": cause}, object{"Ref": cause}
	case detail.Evaluation == types.EvaluationTypeDynamic:
		return nil, nil
	case resolvedAnew != "":
		return object{"Ref": resolvedAnew}, object{"Ref": resolvedAnew}
	}
	return "old", "new"
}

// resolvedAnew names a parameter that keeps its key and resolves to another value, if there is one.
func resolvedAnew(was, now []types.Parameter) string {
	for _, p := range now {
		if slices.ContainsFunc(was, func(old types.Parameter) bool {
			return aws.ToString(old.ParameterKey) == aws.ToString(p.ParameterKey) && aws.ToString(old.ParameterValue) == aws.ToString(p.ParameterValue) &&
				aws.ToString(old.ResolvedValue) != aws.ToString(p.ResolvedValue)
		}) {
			return aws.ToString(p.ParameterKey)
		}
	}
	return ""
}
