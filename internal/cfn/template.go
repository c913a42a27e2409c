package cfn

import (
	"slices"
	"strings"
)

// Transforms that AWS provides.
const (
	LanguageExtensions = "AWS::LanguageExtensions"
	Serverless         = "AWS::Serverless-2016-10-31"
)

// Template is a parsed template. It never changes, so may be shared.
type Template struct {
	// Size is in bytes of UTF-8.
	Size int
	// Parameters are in the order written.
	Parameters []Parameter
	Transforms []string

	root       *Node
	parameters map[string]int
}

// Parameter is a parameter's declaration.
type Parameter struct {
	Name, Type     string
	Line           int
	Default        string
	HasDefault     bool
	NoEcho         bool
	AllowedValues  []string
	AllowedPattern string
	// MinValue and MaxValue are nil unless they are whole numbers.
	MinValue, MaxValue *int

	booleanDefault bool
}

// FromSSM reports whether the parameter takes an SSM key, and stands for that key's value.
func (p Parameter) FromSSM() bool { return strings.HasPrefix(p.Type, "AWS::SSM::Parameter::Value<") }

// IsList reports whether a Ref to the parameter gives a list.
func (p Parameter) IsList() bool {
	return strings.Contains(p.Type, "List<") || strings.Contains(p.Type, "CommaDelimitedList")
}

// Resource is a resource's declaration. Its nodes are nil where the template has none.
type Resource struct {
	LogicalID, Type string
	Line            int
	Condition       string
	DependsOn       []string

	Properties, Metadata, UpdatePolicy, CreationPolicy *Node
}

// Output is an output's declaration. Export is the export's name, or nil.
type Output struct {
	Name, Condition string
	Value, Export   *Node
}

// Parse reads a template in JSON or YAML. Its error is an *Error.
func Parse(data []byte) (*Template, error) {
	root, size, err := decode(data)
	if err != nil {
		return nil, err
	}
	if root.is(Absent) {
		return nil, errorAt(0, "the template is empty")
	}
	if root.Field("Resources") == nil {
		return nil, errorAt(root.Line, "this is not a CloudFormation template: it has no Resources section")
	}
	for _, name := range []string{"Parameters", "Mappings", "Conditions", "Resources", "Outputs"} {
		if section := root.Field(name); !section.is(Map) && (!section.is(Absent) || name == "Resources") {
			return nil, errorAt(section.Line, "%s must be a map of names to definitions; check the indentation below it", name)
		}
	}
	t := &Template{Size: size, root: root, Transforms: transforms(root.Field("Transform")), parameters: map[string]int{}}
	for name, node := range root.Field("Parameters").Fields() {
		if !node.Field("Type").is(String) {
			return nil, errorAt(node.Line, "parameter %s has no Type; give it one, such as String", name)
		}
		parameter := parameterOf(name, node)
		// A misspelt SSM type would pass for a plain parameter, and its key for a value.
		if !parameter.FromSSM() && strings.Contains(strings.ToLower(parameter.Type), "parameter::value") {
			return nil, errorAt(node.Line, "parameter %s has the type %s; write it as AWS::SSM::Parameter::Value<...>", name, parameter.Type)
		}
		t.parameters[name] = len(t.Parameters)
		t.Parameters = append(t.Parameters, parameter)
	}
	for name, node := range root.Field("Resources").Fields() {
		if !strings.HasPrefix(name, "Fn::") && node.Field("Type") == nil && node.Field("Fn::Transform") == nil {
			return nil, errorAt(node.Line, "resource %s has no Type; check the indentation below it", name)
		}
	}
	return t, nil
}

// Parameter finds a declaration by name.
func (t *Template) Parameter(name string) (Parameter, bool) {
	i, ok := t.parameters[name]
	if !ok {
		return Parameter{}, false
	}
	return t.Parameters[i], true
}

// HasTransform reports whether the template names a transform.
func (t *Template) HasTransform(name string) bool { return slices.Contains(t.Transforms, name) }

func transforms(node *Node) []string {
	items := node.list()
	if items == nil {
		items = []*Node{node}
	}
	var names []string
	for _, item := range items {
		if item.is(Map) {
			item = item.Field("Name")
		}
		if item.is(String) {
			names = append(names, item.Text)
		}
	}
	return names
}

func parameterOf(name string, node *Node) Parameter {
	noEcho, _ := truthOf(node.Field("NoEcho").text())
	fallback := node.Field("Default")
	bound := func(key string) *int {
		if number, ok := Text(node.Field(key).text()).Int(); ok {
			return &number
		}
		return nil
	}
	return Parameter{
		Name:           name,
		Type:           strings.TrimSpace(node.Field("Type").Text),
		Line:           node.Line,
		Default:        strings.Join(fallback.texts(), ","),
		HasDefault:     !fallback.is(Absent),
		NoEcho:         noEcho,
		AllowedValues:  node.Field("AllowedValues").texts(),
		AllowedPattern: node.Field("AllowedPattern").text(),
		MinValue:       bound("MinValue"),
		MaxValue:       bound("MaxValue"),
		booleanDefault: fallback != nil && fallback.boolean,
	}
}

func resourceOf(name string, node *Node) Resource {
	return Resource{
		LogicalID:      name,
		Type:           node.Field("Type").text(),
		Line:           node.Line,
		Condition:      node.Field("Condition").text(),
		DependsOn:      node.Field("DependsOn").texts(),
		Properties:     node.Field("Properties"),
		Metadata:       node.Field("Metadata"),
		UpdatePolicy:   node.Field("UpdatePolicy"),
		CreationPolicy: node.Field("CreationPolicy"),
	}
}

// MappingTexts lists every string in a mapping: what a Fn::FindInMap with unknown keys could give.
func (t *Template) MappingTexts(name string) []string {
	var texts []string
	for _, row := range t.root.Field("Mappings").Field(name).Fields() {
		for _, cell := range row.Fields() {
			texts = append(texts, cell.texts()...)
		}
	}
	return texts
}
