package cfn

import (
	"strings"
)

// Env is what a template is evaluated against. Whatever it leaves out is Unknown.
type Env struct {
	Region, AccountID, StackName, StackID string
	// Parameters are the values as given: the key, for an SSM type. One left out takes its default.
	Parameters map[string]string
	// Resolved holds what each SSM-typed parameter's key resolved to, by parameter name.
	Resolved map[string]string
	// Pending names the parameters that are given, but whose values are not known yet.
	Pending map[string]bool
	// Masked says that Parameters were read from a live stack, where a NoEcho value is only a mask.
	Masked bool
	// Resource answers Ref (attribute is empty) and Fn::GetAtt. Import answers Fn::ImportValue.
	// An Absent answer counts as Unknown.
	Resource func(logicalID, attribute string) Value
	Import   func(name string) Value
	// Zones answers Fn::GetAZs for Region.
	Zones []string
}

// The work that one Stack may do, in bytes built. Visiting a node counts as stepCost.
const (
	workBudget = 128 << 20
	stepCost   = 100
)

// Stack is a template with its parameter values. It remembers conditions and has a budget
// of work, so bind afresh for each operation. It is not safe for concurrent use.
type Stack struct {
	Template *Template
	// Resources and Outputs are in the order written, with Fn::ForEach expanded, less those
	// whose condition is false. Those whose condition is unknown are kept.
	Resources []Resource
	Outputs   []Output
	// Gaps say which parts of Resources could not be listed: a macro's, or a loop's over an unknown list.
	Gaps []string

	env        Env
	conditions *Node
	decided    map[string]Value
	byID       map[string]int
	declared   map[string]bool
	work       int
	copied     int
	depth      int
	err        error
}

// Bind gives the template its parameter values. It calls none of env's functions
// unless a condition or loop does.
func (t *Template) Bind(env Env) *Stack {
	s := &Stack{Template: t, env: env, decided: map[string]Value{}, byID: map[string]int{}, declared: map[string]bool{}}
	s.conditions = s.expand(t.root.Field("Conditions"))
	resources := s.expand(t.root.Field("Resources"))
	for name := range resources.Fields() {
		s.declared[name] = true
	}
	for name, node := range resources.Fields() {
		resource := resourceOf(name, node)
		switch {
		case resource.Type == "":
			s.Gaps = append(s.Gaps, errorAt(node.Line, "%s cannot be expanded here", name).Error())
		case s.mayHold(resource.Condition):
			s.byID[name] = len(s.Resources)
			s.Resources = append(s.Resources, resource)
		}
	}
	for name, node := range s.expand(t.root.Field("Outputs")).Fields() {
		output := Output{name, node.Field("Condition").text(), node.Field("Value"), node.Field("Export").Field("Name")}
		if output.Value != nil && s.mayHold(output.Condition) {
			s.Outputs = append(s.Outputs, output)
		}
	}
	return s
}

// Err reports a limit that evaluation ran into. Every value is Unknown from then on.
func (s *Stack) Err() error { return s.err }

// Work is the share of its budget that the Stack has used, from 0 to about 1.
func (s *Stack) Work() float64 { return float64(s.work) / workBudget }

// Resource finds one of Resources.
func (s *Stack) Resource(logicalID string) (Resource, bool) {
	i, ok := s.byID[logicalID]
	if !ok {
		return Resource{}, false
	}
	return s.Resources[i], true
}

// Declares reports whether the template has a resource of that name, whatever its condition.
func (s *Stack) Declares(logicalID string) bool { return s.declared[logicalID] }

func (s *Stack) mayHold(condition string) bool {
	if condition == "" {
		return true
	}
	truth, known := s.Condition(condition).Bool()
	return truth || !known
}

// spend charges work to the budget, and reports whether evaluation may go on.
func (s *Stack) spend(line, work int) bool {
	if s.work += work; s.work > workBudget && s.err == nil {
		s.err = errorAt(line, "the template's functions build more than %d MB of values; simplify them", workBudget>>20)
	}
	return s.err == nil
}

func (s *Stack) exhausted() Value { return Unresolved("%v", s.err) }

func (s *Stack) parameter(p Parameter) Value {
	text, given := s.env.Parameters[p.Name]
	value := Text(text)
	switch resolved, isResolved := s.env.Resolved[p.Name]; {
	case p.NoEcho && s.env.Masked:
		return Unresolved("parameter %s is NoEcho, so its value cannot be read", p.Name)
	case p.FromSSM() && !isResolved:
		return Unresolved("parameter %s takes its value from SSM", p.Name)
	case p.FromSSM():
		value.Text = resolved
	case s.env.Pending[p.Name]:
		return Unresolved("parameter %s is known only once the parent stack is deployed", p.Name)
	case !given && !p.HasDefault:
		return Unresolved("parameter %s has no value", p.Name)
	case !given:
		value.Text, value.boolean = p.Default, p.booleanDefault
	}
	if !s.spend(p.Line, len(value.Text)) {
		return s.exhausted()
	}
	if !p.IsList() {
		return value
	}
	items := strings.Split(value.Text, ",")
	if !s.spend(p.Line, len(items)*stepCost) {
		return s.exhausted()
	}
	for i := range items {
		items[i] = strings.TrimSpace(items[i])
	}
	return Texts(items...)
}

func (s *Stack) pseudoParameter(name string) Value {
	partition, suffix := partitionOf(s.env.Region)
	text := ""
	switch name {
	case "AWS::NoValue":
		return Value{}
	case "AWS::Region":
		text = s.env.Region
	case "AWS::AccountId":
		text = s.env.AccountID
	case "AWS::StackName":
		text = s.env.StackName
	case "AWS::StackId":
		text = s.env.StackID
	case "AWS::Partition":
		text = partition
	case "AWS::URLSuffix":
		text = suffix
	}
	if text == "" {
		return Value{Kind: Unknown, Text: "${" + name + "}", Why: name + " is known only in a deployed stack"}
	}
	return Text(text)
}

func partitionOf(region string) (partition, suffix string) {
	switch {
	case region == "", strings.Contains(region, "-iso"):
		return "", ""
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn", "amazonaws.com.cn"
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov", "amazonaws.com"
	case strings.HasPrefix(region, "eusc-"):
		return "aws-eusc", "amazonaws.eu"
	}
	return "aws", "amazonaws.com"
}

func (s *Stack) ref(name string) Value {
	if p, ok := s.Template.Parameter(name); ok {
		return s.parameter(p).from(Reference{Kind: ToParameter, Name: name})
	}
	if strings.HasPrefix(name, "AWS::") {
		return s.pseudoParameter(name)
	}
	return s.attribute(name, "")
}

func (s *Stack) attribute(logicalID, attribute string) Value {
	var value Value
	if s.env.Resource != nil {
		value = s.env.Resource(logicalID, attribute)
	}
	switch {
	case value.Kind != Absent:
	case s.declared[logicalID]:
		value = Unresolved("it comes from resource %s, and is known only once that is deployed", logicalID)
	default:
		value = Unresolved("the template has no parameter or resource named %s", logicalID)
	}
	return value.from(Reference{Kind: ToResource, Name: logicalID, Attribute: attribute})
}
