from graph.marked_project import check

LABEL = """
//- shop/Label.java
package shop;
public class Label { public void print() {} }
"""


def test_accessors_lead_to_the_class_that_generates_them():
    check(LABEL + """
//- shop/Parcel.java
package shop;
import lombok.*;
@Data
public class Parcel {
    private Label label, spare;
    private boolean isFragile;
    private final int weight;
    private static int count;
    @Getter(AccessLevel.NONE) private String secret;
    @With @Accessors(chain = true) private Label tag;
    @Accessors(fluent = true) private Label stamp;
    public Label getSpare() { return getLabel(); }  //=> shop/Parcel.java:Parcel.getLabel
}
//- shop/Depot.java
package shop;
class Depot {
    void dispatch(Parcel p) {
        p.getLabel().print();  //=> shop/Parcel.java:Parcel.getLabel, shop/Label.java:Label.print
        p.getSpare();  //=> shop/Parcel.java:Parcel.getSpare@12
        p.setFragile(true);  //=> shop/Parcel.java:Parcel.setFragile
        p.isFragile();  //=> shop/Parcel.java:Parcel.isFragile
        p.setWeight(1);  //=> ?setWeight
        p.getCount();  //=> ?getCount
        p.getSecret();  //=> ?getSecret
        p.setTag(null).withTag(null);  //=> shop/Parcel.java:Parcel.setTag, shop/Parcel.java:Parcel.withTag
        p.stamp().print();  //=> shop/Parcel.java:Parcel.stamp, shop/Label.java:Label.print
    }
}
""")  # fmt: skip


def test_builders_constructors_and_loggers():
    check(LABEL + """
//- shop/Item.java
package shop;
import lombok.experimental.SuperBuilder;
@SuperBuilder
public class Item { long id; }
//- shop/Box.java
package shop;
import lombok.*;
@SuperBuilder(toBuilder = true)
@AllArgsConstructor(staticName = "of")
@lombok.extern.slf4j.Slf4j
public class Box extends Item {
    @Singular java.util.List<Label> labels;
    void seal() {
        log.info("sealed");  //=> !org.slf4j.Logger.info
    }
}
//- shop/Crate.java
package shop;
@lombok.NoArgsConstructor
public class Crate {
    @lombok.Builder
    Crate(int size) {}
    void open() {}
}
//- shop/Depot.java
package shop;
class Depot {
    void pack() {
        Box.builder()  //=> shop/Box.java:Box.builder
            .id(1)  //=> shop/Item.java:Item.id
            .label(null)  //=> shop/Box.java:Box.labels
            .build()  //=> shop/Box.java:Box.build
            .seal();  //=> shop/Box.java:Box.seal
        Box.of(null).toBuilder();  //=> shop/Box.java:Box.of, shop/Box.java:Box.toBuilder
        Crate.builder()  //=> shop/Crate.java:Crate.builder
            .size(2)  //=> shop/Crate.java:Crate.CrateBuilder
            .build().open();  //=> shop/Crate.java:Crate.build, shop/Crate.java:Crate.open
        new Crate();  //=> shop/Crate.java:Crate
    }
}
""")  # fmt: skip


def test_a_records_accessor_leads_to_its_component_unless_it_is_written_out():
    check(LABEL + """
//- shop/Slip.java
package shop;
public record Slip(Label label, int copies) {
    public int copies() { return 1; }
}
//- shop/Depot.java
package shop;
class Depot {
    void file(Slip slip) {
        slip.label().print();  //=> shop/Slip.java:Slip.label, shop/Label.java:Label.print
        slip.copies();  //=> shop/Slip.java:Slip.copies@3
    }
}
""")  # fmt: skip
