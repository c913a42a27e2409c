package wire

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	dynamodb "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
)

// A tree is what the protocols have in common: map[string]any, []any, and scalars.

var (
	timeType      = reflect.TypeFor[time.Time]()
	bytesType     = reflect.TypeFor[[]byte]()
	attributeType = reflect.TypeFor[dynamodb.AttributeValue]()
)

// attributeKinds are the members of DynamoDB's AttributeValue, the one union that the services use.
var attributeKinds = map[string]reflect.Type{
	"S": reflect.TypeFor[dynamodb.AttributeValueMemberS](), "SS": reflect.TypeFor[dynamodb.AttributeValueMemberSS](),
	"N": reflect.TypeFor[dynamodb.AttributeValueMemberN](), "NS": reflect.TypeFor[dynamodb.AttributeValueMemberNS](),
	"B": reflect.TypeFor[dynamodb.AttributeValueMemberB](), "BS": reflect.TypeFor[dynamodb.AttributeValueMemberBS](),
	"L": reflect.TypeFor[dynamodb.AttributeValueMemberL](), "M": reflect.TypeFor[dynamodb.AttributeValueMemberM](),
	"BOOL": reflect.TypeFor[dynamodb.AttributeValueMemberBOOL](), "NULL": reflect.TypeFor[dynamodb.AttributeValueMemberNULL](),
}

// fill sets one of the SDK's values from a tree.
func fill(into reflect.Value, tree any) error {
	switch shape := into.Type(); {
	case tree == nil:
		return nil
	case shape.Kind() == reflect.Pointer:
		into.Set(reflect.New(shape.Elem()))
		return fill(into.Elem(), tree)
	case shape == attributeType:
		return fillAttribute(into, tree)
	case shape == timeType || shape == bytesType:
		return fillScalar(into, tree)
	case shape.Kind() == reflect.Slice:
		return fillList(into, tree)
	case shape.Kind() == reflect.Struct || shape.Kind() == reflect.Map:
		return fillMembers(into, tree)
	}
	return fillScalar(into, tree)
}

func fillList(into reflect.Value, tree any) error {
	items, ok := tree.([]any)
	if !ok && tree != "" { // the query protocol's empty list
		return fmt.Errorf("a list was expected")
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if err := fill(into.Index(i), item); err != nil {
			return err
		}
	}
	return nil
}

func fillMembers(into reflect.Value, tree any) error {
	members, ok := tree.(map[string]any)
	if !ok {
		return fmt.Errorf("a structure or a map was expected")
	}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
	}
	for name, member := range members {
		var target reflect.Value
		if into.Kind() == reflect.Map {
			target = reflect.New(into.Type().Elem()).Elem()
		} else if target = fieldNamed(into, name); !target.CanSet() {
			return fmt.Errorf("%s has no member %s", into.Type().Name(), name)
		}
		if err := fill(target, member); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if into.Kind() == reflect.Map {
			into.SetMapIndex(reflect.ValueOf(name).Convert(into.Type().Key()), target)
		}
	}
	return nil
}

// ec2Parameters are those whose names differ from the SDK's by more than a plural.
var ec2Parameters = map[string]string{"LaunchTemplateVersion": "Versions", "ExecutableBy": "ExecutableUsers", "SetDefaultVersion": "DefaultVersion"}

func fieldNamed(record reflect.Value, name string) reflect.Value {
	for _, candidate := range []string{name, name + "s", ec2Parameters[name]} {
		if field := record.FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, candidate) }); field.IsValid() {
			return field
		}
	}
	return reflect.Value{}
}

func fillAttribute(into reflect.Value, tree any) error {
	members, _ := tree.(map[string]any)
	for kind, value := range members {
		if shape := attributeKinds[kind]; shape != nil && len(members) == 1 {
			member := reflect.New(shape)
			into.Set(member)
			return fill(member.Elem().FieldByName("Value"), value)
		}
	}
	return fmt.Errorf("an attribute value must have exactly one of the supported data types")
}

func fillScalar(into reflect.Value, tree any) error {
	if given := reflect.ValueOf(tree); given.Type() == into.Type() {
		into.Set(given)
		return nil
	} else if given.Kind() == reflect.Map || given.Kind() == reflect.Slice {
		return fmt.Errorf("a single value was expected")
	}
	value, err := parseScalar(into, fmt.Sprint(tree))
	if err != nil {
		return fmt.Errorf("%q is not a valid %s", fmt.Sprint(tree), into.Type().Name())
	}
	into.Set(reflect.ValueOf(value).Convert(into.Type()))
	return nil
}

func parseScalar(like reflect.Value, text string) (any, error) {
	switch {
	case like.Type() == bytesType:
		return base64.StdEncoding.DecodeString(text)
	case like.Type() == timeType:
		if seconds, err := strconv.ParseFloat(text, 64); err == nil {
			return time.UnixMilli(int64(seconds * 1000)).UTC(), nil
		}
		return time.Parse(time.RFC3339, text)
	case like.Kind() == reflect.String:
		return text, nil
	case like.Kind() == reflect.Bool:
		return strconv.ParseBool(text)
	case like.CanInt():
		return strconv.ParseInt(text, 10, like.Type().Bits())
	case like.CanFloat():
		return strconv.ParseFloat(text, 64)
	}
	return nil, strconv.ErrSyntax
}
