package iam

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

type operator struct {
	how     matching
	negated bool
	// whenAbsent is the outcome for a request that lacks the key.
	whenAbsent bool
	// manyValued operators need each of the request's values to match.
	manyValued bool
}

var operators = map[string]operator{
	"StringEquals":            {},
	"StringNotEquals":         {negated: true, whenAbsent: true},
	"StringLike":              {how: wildcards},
	"StringNotLike":           {how: wildcards, negated: true, whenAbsent: true},
	"StringLikeIfExists":      {how: wildcards, whenAbsent: true},
	"ForAllValues:StringLike": {how: wildcards, whenAbsent: true, manyValued: true},
}

// knownKeys are the condition keys, with whether each has many values. One that ends in a separator is a prefix.
var knownKeys = map[string]bool{
	"aws:CalledViaFirst":           false,
	"aws:RequestedRegion":          false,
	"aws:ResourceTag/":             false,
	"cloudformation:ChangeSetName": false,
	"dynamodb:LeadingKeys":         true,
	"ec2:CreateAction":             false,
	"iam:PassedToService":          false,
	"kms:EncryptionContext:":       false,
	"kms:ViaService":               false,
}

type condition struct {
	operator
	key    string
	values []pattern
}

func parseConditions(written map[string]map[string]oneOrMany) ([]condition, error) {
	var conditions []condition
	for _, name := range slices.Sorted(maps.Keys(written)) {
		op, known := operators[name]
		if !known {
			return nil, fmt.Errorf("the condition operator %s is not supported", name)
		}
		for _, key := range slices.Sorted(maps.Keys(written[name])) {
			manyValued, known := lookUpKey(key)
			switch {
			case !known:
				return nil, fmt.Errorf("the condition key %s is not supported", key)
			case manyValued != op.manyValued:
				return nil, fmt.Errorf("%s does not suit the number of values that %s has", name, key)
			case len(written[name][key]) == 0:
				return nil, fmt.Errorf("the condition on %s has no value", key)
			}
			values, err := compileAll(written[name][key], op.how)
			if err != nil {
				return nil, err
			}
			conditions = append(conditions, condition{op, key, values})
		}
	}
	return conditions, nil
}

func lookUpKey(key string) (manyValued, known bool) {
	for name, many := range knownKeys {
		isPrefix := strings.HasSuffix(name, "/") || strings.HasSuffix(name, ":")
		if key == name || (isPrefix && strings.HasPrefix(key, name)) {
			return many, true
		}
	}
	return false, false
}

func (c condition) holds(context map[string][]string) bool {
	values := context[c.key]
	if len(values) == 0 {
		return c.whenAbsent
	}
	return !slices.ContainsFunc(values, func(value string) bool { return anyMatches(c.values, value) == c.negated })
}
