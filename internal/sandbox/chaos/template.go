package chaos

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
)

type object = map[string]any

// traits describe a template, and joined by hyphens are its file's name, such as ssm-rolling-hook.json.
type traits []string

func (t traits) has(trait string) bool { return slices.Contains(t, trait) }

func (t traits) file() string { return strings.Join(t, "-") + ".json" }

// userDataFile names a lone group's user data.
func (t traits) userDataFile() string { return strings.Join(t, "-") + ".txt" }

func traitsOf(file string) traits {
	return strings.Split(strings.TrimSuffix(file, path.Ext(file)), "-")
}

// child describes the nested stack, which is handed a plain image id where its parent reads the alias.
func (t traits) child() traits {
	child := slices.DeleteFunc(slices.Clone(t), func(trait string) bool { return trait == "nested" })
	if child.has("ssm") {
		child[0] = "id"
	}
	return child
}

// Template writes the template or user data that a file's name describes. It is a scenario.Reader.
func Template(file string) ([]byte, error) {
	t := traitsOf(file)
	if file == t.userDataFile() {
		return []byte(t.userData("")), nil
	}
	parameters := object{
		"Image":  object{"Type": t.imageType()},
		"Size":   object{"Type": "Number", "Default": "1"},
		"Secret": object{"Type": "String", "NoEcho": true, "Default": "unset"},
		"Note":   object{"Type": "String", "Default": "none"},
	}
	resources := object{"Notes": object{"Type": "AWS::SNS::Topic", "Properties": object{"DisplayName": ref("Note")}}}
	if t.has("kind") {
		parameters["Kind"] = object{"Type": "AWS::SSM::Parameter::Value<String>", "Default": kindKey}
	}
	switch {
	case t.has("nested"):
		resources["Child"] = object{"Type": "AWS::CloudFormation::Stack", "Properties": object{
			"TemplateURL": "https://templates.example/child.json", "Parameters": object{"Image": ref("Image"), "Size": ref("Size")},
		}}
	default:
		t.addGroup(resources, "Group", t.addSource(resources, "Source", t.image()))
	}
	if t.has("sized") {
		addDesired(parameters, resources)
	}
	if t.has("twin") {
		t.addGroup(resources, "Twin", "Source")
	}
	if t.has("dual") {
		parameters["Other"] = object{"Type": ssmImage, "Default": otherAlias}
		t.addGroup(resources, "Twin", t.addSource(resources, "OtherSource", ref("Other")))
	}
	return json.MarshalIndent(object{"Parameters": parameters, "Resources": resources}, "", " ")
}

const ssmImage = "AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>"

func ref(name string) object { return object{"Ref": name} }

func (t traits) imageType() string {
	switch {
	case t.has("ssm"):
		return ssmImage
	case t.has("id"):
		return "AWS::EC2::Image::Id"
	}
	return "String"
}

func (t traits) image() any {
	switch {
	case t.has("launch"):
		return object{"Fn::Sub": "resolve:ssm:${Image}"}
	case t.has("fixed"):
		return firstImage
	case t.has("dynamic"):
		return "{{resolve:ssm:" + mainAlias + "}}"
	}
	return ref("Image")
}

func (t traits) addSource(resources object, id string, image any) string {
	data := object{"ImageId": image, "InstanceType": "t3.small"}
	if t.has("kind") {
		data["InstanceType"] = ref("Kind")
	}
	resources[id] = object{"Type": "AWS::EC2::LaunchTemplate", "Properties": object{"LaunchTemplateData": data}}
	if t.has("config") {
		resources[id] = object{"Type": "AWS::AutoScaling::LaunchConfiguration", "Properties": data}
	}
	t.addScripts(id, resources[id].(object), data)
	return id
}

func (t traits) addGroup(resources object, id, source string) {
	properties := object{"MinSize": ref("Size"), "MaxSize": "8", "VPCZoneIdentifier": []string{"subnet-0123456789abcdef0"}}
	template := object{"LaunchTemplateId": ref(source), "Version": object{"Fn::GetAtt": []string{source, "LatestVersionNumber"}}}
	switch {
	case t.has("config"):
		properties["LaunchConfigurationName"] = ref(source)
	case t.has("mixed"):
		properties["MixedInstancesPolicy"] = object{"LaunchTemplate": object{
			"LaunchTemplateSpecification": template, "Overrides": []object{{"InstanceType": "t3.small"}, {"InstanceType": "m5.large"}},
		}}
	default:
		properties["LaunchTemplate"] = template
	}
	if t.has("declared") {
		properties["DesiredCapacity"] = ref("Size")
	}
	if t.has("hook") {
		properties["LifecycleHookSpecificationList"] = []object{{
			"LifecycleHookName": "amiroll-gate", "LifecycleTransition": "autoscaling:EC2_INSTANCE_LAUNCHING",
			"DefaultResult": "ABANDON", "HeartbeatTimeout": 900,
		}}
	}
	t.addBalancer(resources, properties)
	t.addShape(resources, properties, id)
	group := object{"Type": "AWS::AutoScaling::AutoScalingGroup", "Properties": properties}
	if policy := t.updatePolicy(); policy != nil {
		group["UpdatePolicy"] = policy
	}
	resources[id] = group
	if t.has("warm") {
		resources[id+"Pool"] = object{"Type": "AWS::AutoScaling::WarmPool", "Properties": object{
			"AutoScalingGroupName": ref(id), "MinSize": 1, "MaxGroupPreparedCapacity": 0,
		}}
	}
}

func (t traits) updatePolicy() object {
	switch {
	case t.has("rolling"):
		return object{"AutoScalingRollingUpdate": object{"MinInstancesInService": 1, "PauseTime": "PT1M"}}
	case t.has("signals"):
		return object{"AutoScalingRollingUpdate": object{"MinInstancesInService": 1, "PauseTime": "PT10M", "WaitOnResourceSignals": true}}
	case t.has("replacing"):
		return object{"AutoScalingReplacingUpdate": object{"WillReplace": true}}
	case t.has("refresh"):
		return object{"AutoScalingInstanceRefresh": object{"Strategy": "Rolling"}}
	}
	return nil
}
