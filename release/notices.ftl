Turnout includes these libraries, unchanged, in lib/. Each is under its own licence. Their copyright and licence
texts are in their jars, under META-INF, or at the addresses below. A Java runtime, where one is included, has its
own in runtime/legal.

<#list dependencyMap as entry>
<#assign library = entry.getKey()>
${library.groupId}:${library.artifactId}:${library.version}
    ${library.url!""}
<#list library.licenses as licence>
    ${licence.name!""}, ${licence.url!""}
</#list>
</#list>
