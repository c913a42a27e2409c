package cloud

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/amiroll/amiroll/internal/fleet"
)

func TestATemplateThatCameBackWithoutItsAccentsIsNotSentAgain(t *testing.T) {
	for name, test := range map[string]struct {
		returned, path, userData, instanceTag string
		groupTags                             map[string]string
		refused                               bool
	}{
		"user data":                 {returned: "echo caf?", path: "Web", userData: "echo café", refused: true},
		"a tag of the instances":    {returned: "Value: caf?", path: "Web", instanceTag: "café", refused: true},
		"a tag of the group":        {returned: "Value: caf?", path: "Web", groupTags: map[string]string{"site": "café"}, refused: true},
		"a tag of the stack":        {returned: "echo $?", path: "Web", groupTags: map[string]string{"team": "café"}},
		"a real question mark":      {returned: "echo $?", path: "Web", userData: "echo $?"},
		"returned whole":            {returned: "echo café $?", path: "Web", userData: "echo café $?"},
		"from a parameter":          {returned: "echo ${Site}", path: "Web", userData: "echo café"},
		"compressed user data":      {returned: "echo $?", path: "Web", userData: "\x1f\x8b\x08\xff"},
		"a nested stack's own text": {returned: "echo $?", path: "Cluster/Web", userData: "echo café"},
	} {
		sent := false
		client := stub(func(input any) (any, error) {
			switch input.(type) {
			case *cloudformation.GetTemplateInput:
				return &cloudformation.GetTemplateOutput{TemplateBody: &test.returned}, nil
			case *ec2.DescribeLaunchTemplateVersionsInput:
				return &ec2.DescribeLaunchTemplateVersionsOutput{LaunchTemplateVersions: []types.LaunchTemplateVersion{{
					LaunchTemplateData: &types.ResponseLaunchTemplateData{
						UserData:          new(base64.StdEncoding.EncodeToString([]byte(test.userData))),
						TagSpecifications: []types.LaunchTemplateTagSpecification{{Tags: []types.Tag{{Value: &test.instanceTag}}}},
					},
				}}}, nil
			}
			sent = true
			return &cloudformation.CreateChangeSetOutput{}, nil
		})
		w := workload()
		w.ResubmitTemplate = true
		w.Members = []fleet.Member{{Group: fleet.Group{Name: "web", Tags: test.groupTags}, Path: test.path, ImageRefs: []fleet.ImageRef{{Path: test.path}}}}
		fault := FaultOf(client.CreateChangeSet(t.Context(), w, "amiroll-1", "", nil, nil))
		refused := fault != nil && fault.Kind == fleet.Rejected && strings.Contains(fault.Message, "outside ASCII")
		if refused != test.refused || sent == test.refused {
			t.Errorf("%s: sent %v, with the fault %v", name, sent, fault)
		}
	}
}
