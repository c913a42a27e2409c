package iam

import (
	"slices"
	"strings"
	"testing"
)

func document(statements string) string {
	return `{"Version": "2012-10-17", "Statement": [` + statements + `]}`
}

func TestDecisions(t *testing.T) {
	policy, err := Parse(document(`
		{"Sid": "Read", "Effect": "Allow", "Action": ["ec2:Describe*", "kms:Decrypt"], "Resource": "*"},
		{"Effect": "Allow", "Action": "sqs:SendMessage", "Resource": ["arn:aws:sqs:r:1:a.?", "arn:aws:sqs:r:1:b${*}"]},
		{"Effect": "Allow", "Action": "dynamodb:PutItem", "Resource": "*", "Condition": {"ForAllValues:StringLike": {"dynamodb:LeadingKeys": ["card", "boot#*"]}}},
		{"Effect": "Allow", "Action": "a:Tagged", "Resource": "*", "Condition": {"StringEquals": {"aws:ResourceTag/x": "*", "aws:ResourceTag/y": "2"}}},
		{"Effect": "Allow", "Action": "a:Named", "Resource": "*", "Condition": {"StringLikeIfExists": {"cloudformation:ChangeSetName": "our-*"}}}`),
		document(`{"Effect": "Deny", "Action": "kms:Decrypt", "Resource": "*", "Condition": {"StringNotEquals": {"aws:CalledViaFirst": "friend"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	type keys = map[string][]string
	for name, test := range map[string]struct {
		request Request
		allowed bool
	}{
		"an action by wildcard, in any case": {Request{"EC2:describeImages", "*", nil}, true},
		"an action that is not granted":      {Request{"ec2:RunInstances", "*", nil}, false},
		"a question mark is one character":   {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:a.1", nil}, true},
		"and not two":                        {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:a.12", nil}, false},
		"a dot is a dot":                     {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:ax1", nil}, false},
		"resources keep their case":          {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:A.1", nil}, false},
		"an escaped star is a star":          {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:b*", nil}, true},
		"and nothing else":                   {Request{"sqs:SendMessage", "arn:aws:sqs:r:1:bc", nil}, false},
		"all values match":                   {Request{"dynamodb:PutItem", "*", keys{"dynamodb:LeadingKeys": {"card", "boot#i-1"}}}, true},
		"one value does not":                 {Request{"dynamodb:PutItem", "*", keys{"dynamodb:LeadingKeys": {"card", "state"}}}, false},
		"all keys hold":                      {Request{"a:Tagged", "*", keys{"aws:ResourceTag/x": {"*"}, "aws:ResourceTag/y": {"2"}}}, true},
		"StringEquals has no wildcards":      {Request{"a:Tagged", "*", keys{"aws:ResourceTag/x": {"1"}, "aws:ResourceTag/y": {"2"}}}, false},
		"a key is missing":                   {Request{"a:Tagged", "*", keys{"aws:ResourceTag/x": {"*"}}}, false},
		"IfExists without the key":           {Request{"a:Named", "*", nil}, true},
		"IfExists with another value":        {Request{"a:Named", "*", keys{"cloudformation:ChangeSetName": {"theirs"}}}, false},
		"a deny beats an allow":              {Request{"kms:Decrypt", "*", nil}, false},
		"unless its condition fails":         {Request{"kms:Decrypt", "*", keys{"aws:CalledViaFirst": {"friend"}}}, true},
	} {
		if got := policy.Allows(test.request); got != test.allowed {
			t.Errorf("%s: allowed is %t, want %t", name, got, test.allowed)
		}
	}
	if got, want := policy.Allowing(Request{"ec2:DescribeImages", "*", nil}), []Grant{{"Read", "ec2:Describe*"}}; !slices.Equal(got, want) {
		t.Errorf("allowed by %v, want %v", got, want)
	}
	if got := policy.Grants(); len(got) != 6 {
		t.Errorf("the grants are %v, want the six actions that are allowed", got)
	}
}

func TestNegations(t *testing.T) {
	policy, err := Parse(document(`
		{"Effect": "Allow", "Action": "a:*", "Resource": "*", "Condition": {"StringNotLike": {"aws:ResourceTag/x": ["*-", "*-?"]}}},
		{"Effect": "Deny", "NotAction": "a:Spared", "Resource": "arn:aws:a:r:1:kept"}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		action, resource, tag string
		allowed               bool
	}{
		{"a:B", "*", "web-12", true}, {"a:B", "*", "web-1", false}, {"a:B", "*", "", true},
		{"a:B", "arn:aws:a:r:1:kept", "", false}, {"a:Spared", "arn:aws:a:r:1:kept", "", true},
	} {
		if got := policy.Allows(Request{test.action, test.resource, map[string][]string{"aws:ResourceTag/x": strings.Fields(test.tag)}}); got != test.allowed {
			t.Errorf("%+v: allowed is %t", test, got)
		}
	}
}

func TestUnknownConstructsAreRefused(t *testing.T) {
	const base = `"Effect": "Allow", "Action": "a:B", "Resource": "*"`
	for want, text := range map[string]string{
		"version":           `{"Version": "2008-10-17", "Statement": []}`,
		"NotAction":         document(`{"Effect": "Allow", "NotAction": "a:B", "Resource": "*"}`),
		"Principal":         document(`{` + base + `, "Principal": "*"}`),
		"effect":            document(`{"Effect": "allow", "Action": "a:B", "Resource": "*"}`),
		"needs an action":   document(`{"Effect": "Allow", "Action": "a:B", "Resource": []}`),
		"service:Name":      document(`{"Effect": "Allow", "Action": "*", "Resource": "*"}`),
		"nor an ARN":        document(`{"Effect": "Allow", "Action": "a:B", "Resource": "web"}`),
		"policy variable":   document(`{"Effect": "Allow", "Action": "a:B", "Resource": "arn:aws:s3:::${aws:username}"}`),
		"operator Bool":     document(`{` + base + `, "Condition": {"Bool": {"aws:RequestedRegion": "true"}}}`),
		"key aws:SourceIp":  document(`{` + base + `, "Condition": {"StringLike": {"aws:SourceIp": "*"}}}`),
		"number of values":  document(`{` + base + `, "Condition": {"StringLike": {"dynamodb:LeadingKeys": "a"}}}`),
		"has no value":      document(`{` + base + `, "Condition": {"StringLike": {"aws:RequestedRegion": []}}}`),
		"cannot unmarshal ": document(`{` + base + `, "Condition": {"StringLike": {"aws:RequestedRegion": 1}}}`),
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}
