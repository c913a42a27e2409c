package wire

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/xml"
	"fmt"
	"reflect"
	"strings"
	"time"
)

// ec2Names are the elements of EC2's answers that are not just the SDK's names with a small first letter.
// They are by type and member, or by member alone where every type agrees.
var ec2Names = map[string]string{
	"Tags":                        "tagSet",
	"DescribeImagesOutput.Images": "imagesSet", "Image.BlockDeviceMappings": "blockDeviceMapping",
	"Image.OwnerId": "imageOwnerId", "Image.Public": "isPublic", "Image.State": "imageState",
	"DescribeInstancesOutput.Reservations": "reservationSet", "Reservation.Instances": "instancesSet",
	"Instance.BlockDeviceMappings": "blockDeviceMapping", "Instance.State": "instanceState", "Instance.StateTransitionReason": "reason",
	"Instance.NetworkInterfaces": "networkInterfaceSet", "Instance.SecurityGroups": "groupSet",
	"Instance.PublicDnsName": "dnsName", "Instance.PublicIpAddress": "ipAddress",
	"InstanceNetworkInterface.Groups": "groupSet", "InstanceNetworkInterface.PrivateIpAddresses": "privateIpAddressesSet",
	"DescribeInstanceTypesOutput.InstanceTypes":                   "instanceTypeSet",
	"DescribeLaunchTemplateVersionsOutput.LaunchTemplateVersions": "launchTemplateVersionSet",
	"ResponseLaunchTemplateData.BlockDeviceMappings":              "blockDeviceMappingSet",
	"SuccessfullyDeletedLaunchTemplateVersions":                   "successfullyDeletedLaunchTemplateVersionSet",
	"UnsuccessfullyDeletedLaunchTemplateVersions":                 "unsuccessfullyDeletedLaunchTemplateVersionSet",
	"ElasticInferenceAccelerators":                                "elasticInferenceAcceleratorSet",
	"ResponseLaunchTemplateData.NetworkInterfaces":                "networkInterfaceSet",
	"ResponseLaunchTemplateData.TagSpecifications":                "tagSpecificationSet",
}

// xmlWriter writes the SDK's values as the query protocols do.
type xmlWriter struct {
	bytes.Buffer
	ec2 bool
}

func (x *xmlWriter) within(name string, inner func()) {
	x.WriteString("<" + name + ">")
	inner()
	x.WriteString("</" + name + ">")
}

func (x *xmlWriter) text(name, text string) { x.element(name, reflect.ValueOf(text)) }

func (x *xmlWriter) element(name string, value reflect.Value) {
	x.within(name, func() { x.content(value) })
}

func (x *xmlWriter) content(value reflect.Value) {
	switch value = reflect.Indirect(value); {
	case value.Type() == timeType:
		x.WriteString(value.Interface().(time.Time).UTC().Format("2006-01-02T15:04:05.000Z"))
	case value.Type() == bytesType:
		x.WriteString(base64.StdEncoding.EncodeToString(value.Bytes()))
	case value.Kind() == reflect.Struct:
		for name, member := range membersOf(value) {
			if x.ec2 {
				name = cmp.Or(ec2Names[value.Type().Name()+"."+name], ec2Names[name], strings.ToLower(name[:1])+name[1:])
			}
			x.element(name, member)
		}
	case value.Kind() == reflect.Slice:
		name := "member"
		if x.ec2 {
			name = "item"
		}
		for _, item := range value.Seq2() {
			x.element(name, item)
		}
	case value.Kind() == reflect.Map:
		for key, member := range value.Seq2() {
			x.within("entry", func() {
				x.element("key", key)
				x.element("value", member)
			})
		}
	default:
		_ = xml.EscapeText(x, fmt.Append(nil, value.Interface())) // a buffer does not fail
	}
}
