<tileset name="set" tilewidth="8" tileheight="8" margin="1" spacing="1">
 <image source="sheet.png" width="64" height="64"/>
 <tile id="1"><animation><frame tileid="2" duration="100"/><frame tileid="9" duration="50"/></animation></tile>
</tileset>
